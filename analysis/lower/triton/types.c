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

static bool is_type_of_kind(const DataType *type, const char *kind) {
  bool is_float = scalar_is_float(type->scalar), is_integer = !is_float && !type->pointee;
  if (strcmp(kind, "ptr") == 0) return type->pointee;
  if (is_one_of(kind, "floating standard_floating")) return is_float && (*kind == 'f' || type->size > 1);
  if (strcmp(kind, "fp8") == 0) return is_float && type->size == 1;
  if (strcmp(kind, "int") == 0) return is_integer;
  if (is_one_of(kind, "int_signed int_unsigned"))
    return is_integer && scalar_is_signed(type->scalar) == (strcmp(kind, "int_signed") == 0);
  // The rest abbreviate one type's name, as `fp16` does `float16`, and `bf16` `bfloat16`.
  const char *full = *kind == 'f' ? "float" : kind[1] == 'f' ? "bfloat" : NULL;
  if (!full) return is_one_of(kind, type->name);
  const char *size = type->name + strlen(full);
  return strncmp(type->name, full, strlen(full)) == 0 && is_one_of(kind + 2, size);
}

static Value test_type(Evaluator *self, Call *call) {
  const DataType *type = tr_as_type(call->arguments.items[0]);
  return type->is_guessed ? py_unknown(self)
                          : py_boolean(self, is_type_of_kind(type, py_last_name(call) + strlen("is_")));
}

static Value integer_type(Evaluator *self, Call *call) {
  int64_t bits = 0;
  int is_signed = py_truth(py_argument(call, 1, "signed"));
  if (!py_is_integer(py_argument(call, 0, "bitwidth"), &bits) || is_signed < 0) return py_unknown(self);
  return tr_find_name(self, "tl", arena_printf(self->arena, "%sint%d", is_signed || bits == 1 ? "" : "u", (int)bits));
}

static Value identity(Evaluator *self, Call *call) {
  (void)self;
  return py_argument(call, 0, NULL);
}

const LibraryEntry tr_type_functions[] = {
    {"tl.pointer_type", pointer_type, false},
    {"tl.get_int_dtype", integer_type, false},
    {"dtype.is_floating dtype.is_standard_floating dtype.is_ptr dtype.is_bool dtype.is_int dtype.is_int_signed "
     "dtype.is_int_unsigned dtype.is_int1 dtype.is_int8 dtype.is_int16 dtype.is_int32 dtype.is_int64 dtype.is_uint8 "
     "dtype.is_uint16 dtype.is_uint32 dtype.is_uint64 dtype.is_fp8 dtype.is_fp8e4nv dtype.is_fp8e4b8 dtype.is_fp8e5 "
     "dtype.is_fp16 dtype.is_bf16 dtype.is_fp32 dtype.is_fp64",
     test_type, false},
    {"tl.constexpr torch.wrap_triton torch.capture_triton torch.Size", identity, false},
    {0},
};
