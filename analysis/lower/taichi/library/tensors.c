// Functions of whole vectors and matrices. Of most, only the shape of the result is modelled.
#include "analysis/lower/taichi/library/library.h"

#include <string.h>

// Absent if the argument is loose, so that nothing is known of its shape.
static Value tensor_argument(Evaluator *self, const Call *call, uint32_t position) {
  Value value = py_as_tensor(self, py_argument(call, position, NULL));
  return value.kind == VALUE_TENSOR && value.items->values.count ? value : PY_ABSENT;
}

static Type *floats(Evaluator *self, int64_t rows, int64_t columns) {
  Type *element = py_scalar_type(self, self->default_float);
  return rows ? py_tensor_type(self, element, rows, columns) : element;
}

static Value fold(Evaluator *self, Op op, ValueVector values, Value result) {
  VEC_EACH (value, values)
    result =
        py_elementwise(self, op, result, op == OP_AND || op == OP_OR ? py_cast(self, SCALAR_BOOL, *value) : *value);
  return result;
}

static Value reduce(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, NULL);
  bool is_truth = py_is_called(call, "any") || py_is_called(call, "all");
  if (!py_is_sequence(given)) return py_obscure(self, call, is_truth ? py_scalar_type(self, SCALAR_BOOL) : NULL, 0);
  if (!is_truth) return fold(self, OP_ADD, given.items->values, py_integer(self, 0));
  bool is_all = py_is_called(call, "all");
  return fold(self, is_all ? OP_AND : OP_OR, given.items->values, py_boolean(self, is_all));
}

static Value dot(Evaluator *self, Call *call) {
  Value left = tensor_argument(self, call, 0),
        right = py_is_called(call, "dot") ? tensor_argument(self, call, 1) : left;
  Value products = left.kind && right.kind ? py_elementwise(self, OP_MULTIPLY, left, right) : PY_ABSENT;
  return products.kind == VALUE_TENSOR ? fold(self, OP_ADD, products.items->values, py_integer(self, 0))
                                       : py_obscure(self, call, floats(self, 0, 0), 0);
}

static Value measure(Evaluator *self, Call *call) { return py_obscure(self, call, floats(self, 0, 0), 0); }

static Value reshape_alike(Evaluator *self, Call *call) {
  Value given = tensor_argument(self, call, py_is_called(call, "solve"));
  return py_obscure(self, call, given.kind ? floats(self, py_rows(given), given.items->columns) : NULL, 0);
}

static Value cross(Evaluator *self, Call *call) {
  Value given = tensor_argument(self, call, 0);
  if (!given.kind) given = tensor_argument(self, call, 1);
  return py_obscure(self, call, given.kind ? floats(self, py_rows(given) == 2 ? 0 : 3, 0) : NULL, 0);
}

static Value outer_product(Evaluator *self, Call *call) {
  Value left = tensor_argument(self, call, 0), right = tensor_argument(self, call, 1);
  if (!left.kind || !right.kind) return py_obscure(self, call, NULL, 0);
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
  return given.kind ? transposed(self, given) : py_obscure(self, call, NULL, 0);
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
             py_obscure(self, call, size && *shape != '?' ? floats(self, size, *shape == 'm' ? size : 0) : NULL,
                        results.count));
  return py_items(self, VALUE_LIST, results);
}

static Value transform(Evaluator *self, Call *call) {
  int64_t size = py_is_called(call, "rotation2d") || py_is_called(call, "vdir") ? 2 : 4;
  return py_obscure(self, call, floats(self, size, py_is_called(call, "vdir") ? 0 : size), 0);
}

static Value pattern(Evaluator *self, Value type_name, Value rows, Value columns, Value on_diagonal, Value elsewhere) {
  Type *type = py_tensor_type(self, floats(self, 0, 0), py_settle(self, rows, USUAL_DIMENSIONS),
                              py_is_given(columns) ? py_settle(self, columns, USUAL_DIMENSIONS) : 0);
  ValueVector values = {0};
  if (!type) return PY_ABSENT;
  for (uint32_t i = 0; i < type->scalars; i++)
    VEC_PUSH(self->arena, values, type->columns && i / type->columns == i % type->columns ? on_diagonal : elsewhere);
  const Type *element = py_type_argument(self, type_name, self->default_float);
  if (element && element->kind == TYPE_SCALAR)
    return py_cast_each(self, element->scalar, py_tensor(self, values, type->columns));
  type->element = py_loose_type(self, SCALAR_I32, LOOSE_SYMBOL);
  return py_convert(self, type, py_tensor(self, values, type->columns));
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
  int64_t size = py_settle(self, py_argument(call, 0, "n"), USUAL_DIMENSIONS);
  const Type *type = py_type_argument(self, py_argument(call, 2, "dt"), self->default_integer);
  Value position = py_number(self, py_argument(call, 1, "i"));
  ValueVector values = {0};
  for (int64_t i = 0; i < size && size <= MAX_SCALARS; i++)
    VEC_PUSH(self->arena, values, py_math(self, OP_EQUAL, position, py_integer(self, i)));
  if (!values.count) return PY_ABSENT;
  return py_cast_each(self, type && type->kind == TYPE_SCALAR ? type->scalar : self->default_integer,
                      py_tensor(self, values, 0));
}

static Value filled_alike(Evaluator *self, Call *call) {
  Type *type = py_type_of(self, py_argument(call, 0, NULL));
  return type ? py_convert(self, type, py_integer(self, py_is_called(call, "one"))) : PY_ABSENT;
}

static Value fill(Evaluator *self, Call *call) {
  Value target = py_argument(call, 0, NULL), value = py_load(self, py_argument(call, 1, "val"));
  if (!self->kernel) return PY_NONE;
  if (target.kind == VALUE_ARRAY || target.kind == VALUE_UNKNOWN)
    return py_fill(self, target, value) ? PY_NONE : PY_ABSENT;
  py_store(self, target, value);
  return PY_NONE;
}

static Value shape(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, NULL);
  if (given.kind != VALUE_TENSOR) return py_unknown(self);
  Value rows = py_integer(self, py_rows(given));
  return given.items->columns ? PY_ITEMS(self, VALUE_LIST, rows, py_integer(self, given.items->columns))
                              : PY_ITEMS(self, VALUE_LIST, rows);
}

const LibraryEntry py_tensor_functions[] = {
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
    {"Matrix.get_shape", shape, true},
    {0},
};
