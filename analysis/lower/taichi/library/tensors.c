// Functions of whole vectors and matrices. Of most, only the shape of the result is modelled.
#include "analysis/lower/taichi/compiler.h"

Value ti_uninterpreted(Evaluator *self, const Call *call, Type *type, uint32_t number) {
  if (!self->kernel) return py_unknown(self);
  ValueVector data = {0};
  VEC_EACH (argument, call->arguments) {
    if (argument->kind != VALUE_NONE && argument->kind != VALUE_STRING && argument->kind < VALUE_DICTIONARY)
      VEC_PUSH(self->arena, data, *argument);
  }
  Value whole =
      py_apply(self, py_last_name(call), type && type->kind == TYPE_SCALAR ? type->scalar : self->default_float,
               py_items(self, VALUE_LIST, data), py_integer(self, number));
  whole.untyped = type && type->kind == TYPE_SCALAR ? UNTYPED_NOT : UNTYPED_DATA;
  return type ? ti_convert(self, type, whole) : whole;
}

// Absent if the argument is untyped, so that nothing is known of its shape.
static Value tensor_argument(Evaluator *self, const Call *call, uint32_t position) {
  Value value = py_as_tensor(self, py_argument(call, position, NULL));
  return value.kind == VALUE_TENSOR && value.items->values.count ? value : PY_ABSENT;
}

static Type *floats(Evaluator *self, int64_t rows, int64_t columns) {
  Type *element = ti_scalar_type(self, self->default_float);
  return rows ? ti_tensor_type(self, element, rows, columns) : element;
}

static Value reduce(Evaluator *self, Call *call) {
  if (py_is_sequence(py_argument(call, 0, NULL))) return py_builtin_reduce(self, call);
  return ti_uninterpreted(self, call, py_is_called(call, "sum") ? NULL : ti_scalar_type(self, SCALAR_BOOL), 0);
}

static Value dot(Evaluator *self, Call *call) {
  Value left = tensor_argument(self, call, 0),
        right = py_is_called(call, "dot") ? tensor_argument(self, call, 1) : left;
  Value products = left.kind && right.kind ? py_elementwise(self, OP_MULTIPLY, left, right) : PY_ABSENT;
  return products.kind == VALUE_TENSOR ? py_builtin_reduce(self, &(Call){.name = "sum", .arguments = {&products, 1, 1}})
                                       : ti_uninterpreted(self, call, floats(self, 0, 0), 0);
}

static Value measure(Evaluator *self, Call *call) { return ti_uninterpreted(self, call, floats(self, 0, 0), 0); }

static Value reshape_alike(Evaluator *self, Call *call) {
  Value given = tensor_argument(self, call, py_is_called(call, "solve"));
  return ti_uninterpreted(self, call, given.kind ? floats(self, py_rows(given), given.items->columns) : NULL, 0);
}

static Value cross(Evaluator *self, Call *call) {
  Value given = tensor_argument(self, call, 0);
  if (!given.kind) given = tensor_argument(self, call, 1);
  return ti_uninterpreted(self, call, given.kind ? floats(self, py_rows(given) == 2 ? 0 : 3, 0) : NULL, 0);
}

static Value outer_product(Evaluator *self, Call *call) {
  Value left = tensor_argument(self, call, 0), right = tensor_argument(self, call, 1);
  if (!left.kind || !right.kind) return ti_uninterpreted(self, call, NULL, 0);
  return py_matrix_product(self, py_tensor(self, left.items->values, 1),
                           py_tensor(self, right.items->values, right.items->values.count));
}

static Value transposed(Evaluator *self, Value matrix) {
  uint32_t rows = py_rows(matrix), columns = matrix.items->values.count / rows;
  ValueVector values = {0};
  for (uint32_t i = 0; i < rows * columns; i++)
    VEC_PUSH(self->arena, values, matrix.items->values.items[i % rows * columns + i / rows]);
  return py_tensor(self, values, rows);
}

static Value transpose(Evaluator *self, Call *call) {
  Value given = tensor_argument(self, call, 0);
  if (given.kind && given.items->columns && py_is_called(call, "rows")) return given;
  return given.kind ? transposed(self, given) : ti_uninterpreted(self, call, NULL, 0);
}

// Each letter of `shapes` is a result: a matrix, a vector, or one whose shape is not modelled.
static Value decompose(Evaluator *self, Call *call) {
  const char *shapes = py_is_called(call, "svd")               ? "mmm"
                       : py_is_called(call, "sym_eig")         ? "vm"
                       : py_is_called(call, "polar_decompose") ? "mm"
                                                               : "??";
  Value given = tensor_argument(self, call, 0);
  uint32_t size = given.kind ? py_rows(given) : 0;
  ValueVector results = {0};
  for (const char *shape = shapes; *shape; shape++)
    VEC_PUSH(self->arena, results,
             ti_uninterpreted(self, call, size && *shape != '?' ? floats(self, size, *shape == 'm' ? size : 0) : NULL,
                              results.count));
  return py_items(self, VALUE_LIST, results);
}

static Value transform(Evaluator *self, Call *call) {
  int64_t size = py_is_called(call, "rotation2d") || py_is_called(call, "vdir") ? 2 : 4;
  return ti_uninterpreted(self, call, floats(self, size, py_is_called(call, "vdir") ? 0 : size), 0);
}

static Value pattern(Evaluator *self, Value type_name, Value rows, Value columns, Value on_diagonal, Value elsewhere) {
  Type *type = ti_tensor_type(self, floats(self, 0, 0), py_static_size(self, rows, USUAL_DIMENSIONS),
                              py_is_given(columns) ? py_static_size(self, columns, USUAL_DIMENSIONS) : 0);
  ValueVector values = {0};
  if (!type) return PY_ABSENT;
  for (uint32_t i = 0; i < type->scalars; i++)
    VEC_PUSH(self->arena, values, type->columns && i / type->columns == i % type->columns ? on_diagonal : elsewhere);
  const Type *element = ti_type_argument(self, type_name, self->default_float);
  if (element && element->kind == TYPE_SCALAR)
    return py_cast_each(self, element->scalar, py_tensor(self, values, type->columns));
  type->element = ti_untyped_type(self, SCALAR_I32, UNTYPED_SYMBOL);
  return ti_convert(self, type, py_tensor(self, values, type->columns));
}

static Value filled(Evaluator *self, Call *call) {
  Value number = py_integer(self, py_is_called(call, "one"));
  return pattern(self, py_argument(call, 0, "dt"), py_argument(call, 1, "n"), py_argument(call, 2, "m"), number,
                 number);
}

static Value diagonal(Evaluator *self, Call *call) {
  bool is_identity = py_is_called(call, "identity");
  Value size = py_argument(call, is_identity, py_is_called(call, "diag") ? "dim" : "n");
  Value number = py_is_called(call, "diag") ? py_argument(call, 1, "val") : py_integer(self, 1);
  return pattern(self, is_identity ? py_argument(call, 0, "dt") : PY_ABSENT, size, size, py_number(self, number),
                 py_integer(self, 0));
}

static Value unit(Evaluator *self, Call *call) {
  int64_t size = py_static_size(self, py_argument(call, 0, "n"), USUAL_DIMENSIONS);
  const Type *type = ti_type_argument(self, py_argument(call, 2, "dt"), self->default_integer);
  Value position = py_number(self, py_argument(call, 1, "i"));
  ValueVector values = {0};
  for (int64_t i = 0; i < size && size <= MAX_SCALARS; i++)
    VEC_PUSH(self->arena, values, py_math(self, OP_EQUAL, position, py_integer(self, i)));
  if (!values.count) return PY_ABSENT;
  return py_cast_each(self, type && type->kind == TYPE_SCALAR ? type->scalar : self->default_integer,
                      py_tensor(self, values, 0));
}

static Value filled_alike(Evaluator *self, Call *call) {
  Type *type = ti_type_of(self, py_argument(call, 0, NULL));
  return type ? ti_convert(self, type, py_integer(self, py_is_called(call, "one"))) : PY_ABSENT;
}

static Value fill(Evaluator *self, Call *call) {
  Value target = py_argument(call, 0, NULL), value = py_load(self, py_argument(call, 1, "val"));
  if (!self->kernel) return PY_NONE;
  if (target.kind == VALUE_ARRAY || target.kind == VALUE_UNKNOWN)
    return ti_fill(self, target, value) ? PY_NONE : PY_ABSENT;
  ti_store(self, target, value);
  return PY_NONE;
}

static Value shape(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, NULL);
  if (given.kind != VALUE_TENSOR) return py_unknown(self);
  Value rows = py_integer(self, py_rows(given));
  return given.items->columns ? PY_ITEMS(self, VALUE_LIST, rows, py_integer(self, given.items->columns))
                              : PY_ITEMS(self, VALUE_LIST, rows);
}

const LibraryEntry ti_tensor_functions[] = {
    {"sum any all Matrix.sum Matrix.any Matrix.all", reduce, false},
    {"dot Matrix.dot Matrix.norm_sqr", dot, false},
    {"distance determinant Matrix.norm Matrix.norm_inv Matrix.trace Matrix.determinant", measure, false},
    {"normalize reflect refract inverse solve cmul cconj cdiv csqrt cinv cpow cexp clog Matrix.normalized "
     "Matrix.inverse",
     reshape_alike, false},
    {"cross Matrix.cross", cross, false},
    {"Matrix.outer_product", outer_product, false},
    {"Matrix.transpose Matrix.rows Matrix.cols", transpose, false},
    {"svd polar_decompose sym_eig eig frexp", decompose, false},
    {"rotation2d vdir translate scale rot_by_axis rot_yaw_pitch_roll rotation3d Matrix.rotation2d", transform, false},
    {"Matrix.zero Matrix.one Vector.zero Vector.one", filled, false},
    {"Matrix.identity Matrix.diag eye", diagonal, false},
    {"Matrix.unit Vector.unit", unit, false},
    {"zero one", filled_alike, false},
    {"Matrix.fill field.fill", fill, true},
    {"Matrix.to_list", py_builtin_list, false},
    {"Matrix.get_shape", shape, true},
    {0},
};
