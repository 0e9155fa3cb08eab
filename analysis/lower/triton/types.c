// The names of Triton's and PyTorch's modules, and their types.
#include "analysis/lower/triton/compiler.h"

const DataType tr_bool = {"int1 bool", SCALAR_BOOL, .size = 1}, tr_int32 = {"int32 int", SCALAR_I32, .size = 4},
               tr_int64 = {"int64 long", SCALAR_I64, .size = 8}, tr_float32 = {"float32 float", SCALAR_F32, .size = 4},
               tr_guessed_float = {"float32", SCALAR_F32, 4, .is_guessed = true};

// Each has its names in both libraries.
static const DataType *const types[] = {
    &tr_bool,
    &tr_int32,
    &tr_int64,
    &tr_float32,
    &(const DataType){"int8", SCALAR_I8, .size = 1},
    &(const DataType){"uint8", SCALAR_U8, .size = 1},
    &(const DataType){"int16 short", SCALAR_I16, .size = 2},
    &(const DataType){"uint16", SCALAR_U16, .size = 2},
    &(const DataType){"uint32", SCALAR_U32, .size = 4},
    &(const DataType){"uint64", SCALAR_U64, .size = 8},
    &(const DataType){"float64 double", SCALAR_F64, .size = 8},
    &(const DataType){"float16 half", SCALAR_F32, .size = 2},
    &(const DataType){"bfloat16", SCALAR_F32, .size = 2},
    &(const DataType){"float8e4nv float8_e4m3fn", SCALAR_F32, .size = 1},
    &(const DataType){"float8e5 float8_e5m2", SCALAR_F32, .size = 1},
    &(const DataType){"float8e4b8 float8_e4m3fnuz", SCALAR_F32, .size = 1},
    &(const DataType){"float8e5b16 float8_e5m2fnuz", SCALAR_F32, .size = 1},
    &(const DataType){"float8e4b15", SCALAR_F32, .size = 1},
};

Value tr_type_value(const DataType *type) { return (Value){.kind = VALUE_TYPE, .foreign = (void *)type}; }

const DataType *tr_as_type(Value value) { return value.kind == VALUE_TYPE ? value.foreign : NULL; }

const DataType *tr_pointer_to(Evaluator *self, const DataType *pointee) {
  return arena_copy(self->arena, &(DataType){"pointer", SCALAR_POINTER, 8, .pointee = pointee}, 1, sizeof(DataType));
}

Value tr_find_name(Evaluator *self, const char *module, const char *name) {
  static const struct {
    const char *module, *names, *means;
  } aliases[] = {{"triton", "language", "tl"},
                 {"tl", "core standard random", "tl"},
                 {"tl", "math extra libdevice", "libdevice"},
                 {"libdevice", "cuda hip libdevice", "libdevice"},
                 {"triton", "runtime tools tensor_descriptor autotuner", "triton"},
                 {"torch", "library _library triton", "torch"}};
  (void)self;
  for (size_t i = 0; i < COUNT_OF(aliases); i++) {
    if (strcmp(module, aliases[i].module) == 0 && is_one_of(name, aliases[i].names))
      return (Value){.kind = VALUE_LIBRARY, .text = aliases[i].means};
  }
  for (size_t i = 0; i < COUNT_OF(types) && is_one_of(module, "tl torch"); i++) {
    if (is_one_of(name, types[i]->name)) return tr_type_value(types[i]);
  }
  return PY_ABSENT;
}

Value tr_type_member(Evaluator *self, const DataType *type, const char *name) {
  if (is_one_of(name, "scalar value")) return tr_type_value(type);
  if (strcmp(name, "element_ty") == 0) return tr_type_value(type->pointee ? type->pointee : type);
  if (is_one_of(name, "itemsize primitive_bitwidth"))
    return type->is_guessed ? py_unknown(self) : py_integer(self, (int64_t)type->size * (*name == 'i' ? 1 : 8));
  Value method = py_method(self, "dtype", name, tr_type_value(type));
  return method.kind ? method : py_unknown(self);
}

static Value pointer_type(Evaluator *self, Call *call) {
  const DataType *pointee = tr_as_type(py_argument(call, 0, "element_ty"));
  return tr_type_value(tr_pointer_to(self, pointee ? pointee : &tr_guessed_float));
}

static Value test_type(Evaluator *self, Call *call) {
  const DataType *type = tr_as_type(call->arguments.items[0]);
  if (type->is_guessed) return py_unknown(self);
  bool is_float = scalar_is_float(type->scalar);
  return py_boolean(self, py_is_called(call, "is_floating") ? is_float
                          : py_is_called(call, "is_ptr")    ? type->pointee != NULL
                                                            : !is_float && !type->pointee);
}

static Value identity(Evaluator *self, Call *call) {
  (void)self;
  return py_argument(call, 0, NULL);
}

const LibraryEntry tr_type_functions[] = {
    {"tl.pointer_type", pointer_type, false},
    {"dtype.is_floating dtype.is_ptr dtype.is_int", test_type, false},
    {"tl.constexpr torch.wrap_triton torch.capture_triton torch.Size", identity, false},
    {0},
};
