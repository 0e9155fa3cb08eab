// Operators on tiles, with Triton's promotion: the wider type wins, but a literal or a constexpr takes the other's.
#include "analysis/lower/triton/compiler.h"

static Tile *operation(Evaluator *self, Op op, const DataType *type, Tile *first, Tile *second, Tile *third) {
  Tile tile = {TILE_OPERATE, type, .operands = {first, second, third}, .op = op};
  if (op == OP_MULTIPLY) tile.span = tile_kernel(self)->factor;
  if (!tr_broadcast_all(self, tile.operands, 3)) return NULL;
  tile.shape = tile.operands[0]->shape;
  return tr_add_tile(self, tile);
}

Tile *tr_cast(Evaluator *self, Tile *tile, const DataType *type) {
  return !tile || tile->type == type ? tile : operation(self, OP_CAST, type, tile, NULL, NULL);
}

Tile *tr_not(Evaluator *self, Tile *tile) {
  return tile ? operation(self, OP_NOT, &tr_bool, tr_cast(self, tile, &tr_bool), NULL, NULL) : NULL;
}

static int category_of(const DataType *type) {
  return type->scalar == SCALAR_BOOL ? 0 : 1 + scalar_is_float(type->scalar);
}

static bool yields(Value value, const Tile *own, const Tile *other) {
  bool is_weak = value.kind != VALUE_TILE || own->is_constexpr;
  bool is_too_wide = own->type == &tr_int64 && !tile_is_float(other) && other->type->size < 8;
  return is_weak && !is_too_wide && category_of(own->type) <= category_of(other->type);
}

static const DataType *common_type(const Value values[2], Tile *const tiles[2]) {
  const DataType *left = tiles[0]->type, *right = tiles[1]->type;
  if (left->pointee || right->pointee) return left->pointee ? left : right;
  if (yields(values[1], tiles[1], tiles[0])) return left;
  if (yields(values[0], tiles[0], tiles[1])) return right;
  if (category_of(left) != category_of(right)) return category_of(left) > category_of(right) ? left : right;
  if (left->is_guessed != right->is_guessed) return left->is_guessed ? right : left;
  if (left->size != right->size) return left->size > right->size ? left : right;
  return left->scalar >= right->scalar ? left : right;
}

static Tile *offset(Evaluator *self, Op op, Tile *pointer, Tile *elements) {
  elements = tr_as_integer(self, elements);
  if (op == OP_SUBTRACT) elements = tr_binary(self, op, py_integer(self, 0), tile_value(elements));
  Tile tile = {TILE_OFFSET, pointer->type, .operands = {pointer, elements}};
  if (!elements || tile_is_pointer(elements) || !tr_broadcast_all(self, tile.operands, 2)) return NULL;
  tile.shape = tile.operands[0]->shape;
  return tr_add_tile(self, tile);
}

static bool needs_integers(Op op) { return op == OP_FLOOR_DIVIDE || (op >= OP_AND && op <= OP_SHIFT_RIGHT); }

// `//` and `%` round as in C, unless the compiler works them out.
static Op op_for(Op op, Tile *const tiles[2]) {
  bool is_python = (tiles[0]->is_constexpr || tiles[0]->kind == TILE_SCALAR) && tiles[1]->is_constexpr &&
                   (tiles[0]->is_constexpr || tiles[0]->code->kind == CODE_CONSTANT);
  return op == OP_FLOOR_DIVIDE && !is_python ? OP_DIVIDE : op == OP_MODULO && !is_python ? OP_REMAINDER : op;
}

Tile *tr_binary(Evaluator *self, Op op, Value left, Value right) {
  Tile *tiles[] = {tr_tile(self, left), tr_tile(self, right)};
  if (!tiles[0] || !tiles[1]) return NULL;
  int side = !tile_is_pointer(tiles[0]);
  if (tile_is_pointer(tiles[0]) != tile_is_pointer(tiles[1]) && (op == OP_ADD || (op == OP_SUBTRACT && !side)))
    return offset(self, op, tiles[side], tiles[!side]);
  for (int i = 0; i < 2; i++) {
    if (tile_is_pointer(tiles[i])) tiles[i] = tr_cast(self, tiles[i], &tr_int64);
    if (needs_integers(op)) tiles[i] = tr_as_integer(self, tiles[i]);
  }
  const DataType *type = common_type((Value[]){left, right}, tiles);
  if (op == OP_DIVIDE && !scalar_is_float(type->scalar)) type = &tr_float32;
  if (type == &tr_bool && (op < OP_AND || op > OP_XOR)) type = &tr_int32;
  if (op == OP_MODULO && scalar_is_float(type->scalar))
    return tr_apply(self, "%", type, PY_ITEMS(self, VALUE_LIST, left, right).items->values);
  return operation(self, op_for(op, tiles), op >= OP_EQUAL && op <= OP_LESS_EQUAL ? &tr_bool : type,
                   tr_cast(self, tiles[0], type), tr_cast(self, tiles[1], type), NULL);
}

Tile *tr_select(Evaluator *self, Tile *condition, Value if_true, Value if_false) {
  Tile *tiles[] = {tr_tile(self, if_true), tr_tile(self, if_false)};
  if (!condition || !tiles[0] || !tiles[1]) return NULL;
  const DataType *type = common_type((Value[]){if_true, if_false}, tiles);
  for (int i = 0; i < 2 && type->pointee; i++) {
    if (!(tiles[i] = tr_as_pointer(self, tile_value(tiles[i])))) return NULL;
  }
  return operation(self, OP_SELECT, type, tr_cast(self, condition, &tr_bool), tr_cast(self, tiles[0], type),
                   tr_cast(self, tiles[1], type));
}

// A node has few operands, so a long list is applied in links.
Tile *tr_apply(Evaluator *self, const char *name, const DataType *type, ValueVector operands) {
  Tile *result = NULL;
  for (uint32_t next = 0; next < operands.count;) {
    Tile tile = {TILE_OPERATE, type, .operands = {result}, .op = OP_APPLY, .name = name};
    for (int i = result != NULL; i < 3 && next < operands.count; i++) {
      if (!(tile.operands[i] = tr_tile(self, operands.items[next++]))) return NULL;
    }
    if (!tr_broadcast_all(self, tile.operands, 3)) return NULL;
    tile.shape = tile.operands[0]->shape;
    result = tr_add_tile(self, tile);
  }
  return result;
}

// Whether something that may only have been taken for a number or a float is None, a string or a type.
static Value test_object(Evaluator *self, Value subject, Value object) {
  const DataType *type = tr_as_type(subject), *other = tr_as_type(object);
  if (type && other && (type->is_guessed || other->is_guessed) && type != other) return py_unknown(self);
  const Tile *tile = subject.kind == VALUE_TILE ? subject.foreign : NULL;
  if (!tile) return py_boolean(self, py_same(self, subject, object));
  bool is_open = tile->kind == TILE_ARGUMENT
                     ? tile->argument->value.kind == VALUE_UNKNOWN &&
                           (!py_may_guess(self) || !tr_known_tensor(self, tile->argument->value))
                     : tile->is_constexpr;
  if (!is_open) return py_boolean(self, false);
  const char *name = object.kind == VALUE_STRING ? object.text : other ? other->name : "None";
  Value whose = tile_value(
      tr_constant(self, &tr_int64, tile->kind == TILE_ARGUMENT ? tile->argument->position : (int64_t)tile->hash));
  return tile_value(
      tr_apply(self, arena_printf(self->arena, "a test for %s", name), &tr_bool, (ValueVector){&whose, 1, 1}));
}

static Value negated(Evaluator *self, Value value) {
  return py_truth(value) >= 0 ? py_not(self, value) : tile_value(tr_not(self, tr_tile(self, value)));
}

static bool is_numeric(Value value) {
  return value.kind == VALUE_TILE || value.kind == VALUE_NUMBER || value.kind == VALUE_UNKNOWN;
}

static Value equality(Evaluator *self, Value left, Value right) {
  if (py_is_constant(left) && py_is_constant(right)) return py_math(self, OP_EQUAL, left, right);
  if (is_numeric(left) && is_numeric(right)) return tile_value(tr_binary(self, OP_EQUAL, left, right));
  if (left.kind == VALUE_UNKNOWN || right.kind == VALUE_UNKNOWN) return py_unknown(self);
  return right.kind == VALUE_TILE ? test_object(self, right, left) : test_object(self, left, right);
}

static Value membership(Evaluator *self, Value item, Value container) {
  Value found = py_boolean(self, false);
  if (container.kind != VALUE_LIST) return PY_ABSENT;
  VEC_EACH (value, container.items->values) {
    Value equal = equality(self, item, *value);
    if (py_truth(equal) == 1) return equal;
    if (py_truth(equal)) found = tile_value(tr_binary(self, OP_OR, found, equal));
  }
  return found;
}

static Value arithmetic(Evaluator *self, const char *spelling, Value left, Value right) {
  const Operator *row = operator_of(spelling);
  if (strcmp(spelling, "**") == 0)
    return tile_value(tr_apply(self, "pow", &tr_float32, PY_ITEMS(self, VALUE_LIST, left, right).items->values));
  if (strcmp(spelling, "//") == 0) return tile_value(tr_binary(self, OP_FLOOR_DIVIDE, left, right));
  if (!row) return PY_ABSENT;
  Op op = row->op == OP_REMAINDER ? OP_MODULO : row->op;
  return tile_value(tr_binary(self, op, row->swaps ? right : left, row->swaps ? left : right));
}

// Constants and tuples are left to Python.
Value tr_operate(Evaluator *self, const char *spelling, Value left, Value right) {
  bool negates = strcmp(spelling, "!=") == 0 || strstr(spelling, "not");
  Value result;
  if (strstr(spelling, "in"))
    result = membership(self, left, right);
  else if (negates || is_one_of(spelling, "== is"))
    result = equality(self, left, right);
  else if ((py_is_constant(left) && py_is_constant(right)) || left.kind == VALUE_LIST || right.kind == VALUE_LIST)
    return PY_ABSENT;
  else
    result = arithmetic(self, spelling, left, right);
  if (negates) result = negated(self, result);
  return result.kind ? result : py_fail(self, "the operands of `%s` do not fit together", spelling);
}

// If the product wraps, a factor has to be widened, and only one that is surely a tile has a `.to`.
Value tr_evaluate_product(Evaluator *self, const Phrase *phrase) {
  const Phrase *factors[] = {phrase_field(phrase, "left"), phrase_field(phrase, "right")};
  Value values[2];
  for (int i = 0; i < 2; i++) values[i] = py_value(self, factors[i]);
  for (int i = 1; i >= 0; i--) {
    if (values[i].kind == VALUE_TILE && ((const Tile *)values[i].foreign)->is_positional)
      tile_kernel(self)->factor = factors[i]->span;
  }
  Value product = py_operator(self, "*", values[0], values[1]);
  tile_kernel(self)->factor = (Span){0};
  return product;
}

Value tr_evaluate_unary(Evaluator *self, const Phrase *phrase) {
  Value operand = py_value(self, phrase_field(phrase, "argument"));
  const Phrase *sign = phrase_field(phrase, "operator");
  const Tile *tile = operand.kind == VALUE_TILE ? operand.foreign : NULL;
  if (phrase_is(sign, "+")) return operand;
  if (sign && !(phrase_is(sign, "~") && tile && tile->type == &tr_bool))
    return phrase_is(sign, "~") ? py_operator(self, "^", operand, py_integer(self, -1))
                                : py_operator(self, "-", py_integer(self, 0), operand);
  Value result = negated(self, operand);
  return result.kind ? result : py_fail(self, "the operand of `not` is not understood");
}
