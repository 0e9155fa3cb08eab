// Subgroup and quad operations. A subgroup is taken to be a warp of the target.
#include "analysis/lower/wgsl/shader.h"

enum { QUAD_LANES = 4 };

static const Code *active_lanes(Shader *shader) { return shader_operate(shader, OP_ACTIVE_MASK, SCALAR_U64, 0, NULL); }

static Datum shuffle(Shader *shader, Op op, Datum value, const Code *selector, bool in_quad) {
  const Code *width =
      in_quad ? shader_integer(shader, QUAD_LANES) : shader_operate(shader, OP_WARP_SIZE, SCALAR_U32, 0, NULL);
  const Code *lanes = active_lanes(shader);
  value = datum_convert(shader, value, layout_concrete(shader->arena, value.layout));
  for (uint32_t i = 0; i < layout_parts(value.layout); i++)
    value.parts[i] =
        SHADER_OPERATE(shader, op, value.parts[i]->type, lanes, value.parts[i],
                       code_cast(shader->arena, SCALAR_I32, selector), code_cast(shader->arena, SCALAR_I32, width));
  return value;
}

static const Code *first_lane(Shader *shader) { return step_first_lane(shader->arena, active_lanes(shader)); }

static Datum vote(Shader *shader, const char *name, Datum choice) {
  Arena *arena = shader->arena;
  bool wants_all = strcmp(name, "All") == 0;
  if (wants_all) choice = datum_unary(shader, '!', choice);
  const Code *votes = SHADER_OPERATE(shader, OP_BALLOT, SCALAR_U64, active_lanes(shader),
                                     code_cast(arena, SCALAR_BOOL, choice.parts[0]));
  if (strcmp(name, "Ballot") != 0) {
    Datum any = datum_scalar(shader, NUMBER_BOOL, votes);
    return wants_all ? datum_unary(shader, '!', any) : any;
  }
  Datum words = datum_convert(shader, datum_scalar(shader, NUMBER_U32, shader_integer(shader, 0)),
                              layout_vector(arena, NUMBER_U32, 4));
  words.parts[0] = code_cast(arena, SCALAR_U32, votes);
  words.parts[1] = code_cast(
      arena, SCALAR_U32, code_binary(arena, OP_SHIFT_RIGHT, SCALAR_U64, votes, code_integer(arena, SCALAR_U64, 32)));
  return words;
}

static Datum of_one(Shader *shader, const char *name, Datum value) {
  static const char *const swaps[] = {"SwapX", "SwapY", "SwapDiagonal"};
  static const char reason[] = "it is computed from the values of other invocations";
  const Layout *layout = layout_concrete(shader->arena, value.layout);
  if (is_one_of(name, "Add Mul Min Max And Or Xor")) return datum_unknown(shader, layout, SCOPE_WARP, reason);
  for (size_t i = 0; i < COUNT_OF(swaps); i++) {
    if (strcmp(name, swaps[i]) == 0)
      return shuffle(shader, OP_SHUFFLE_XOR, value, shader_integer(shader, (int64_t)i + 1), true);
  }
  if (strstr(name, "clusive")) return datum_unknown(shader, layout, SCOPE_THREAD, reason);
  if (strcmp(name, "BroadcastFirst") == 0) return shuffle(shader, OP_SHUFFLE_INDEX, value, first_lane(shader), false);
  return is_one_of(name, "All Any Ballot") ? vote(shader, name, value) : (Datum){0};
}

static Datum of_two(Shader *shader, const char *name, DatumList arguments, bool in_quad) {
  static const NamedOp shuffles[] = {{"Broadcast", OP_SHUFFLE_INDEX},
                                     {"Shuffle", OP_SHUFFLE_INDEX},
                                     {"ShuffleUp", OP_SHUFFLE_UP},
                                     {"ShuffleDown", OP_SHUFFLE_DOWN},
                                     {"ShuffleXor", OP_SHUFFLE_XOR}};
  const NamedOp *row = ROW_NAMED(shuffles, name);
  return row ? shuffle(shader, row->op, arguments.items[0], arguments.items[1].parts[0], in_quad) : (Datum){0};
}

Datum builtin_subgroup(Shader *shader, const char *name, DatumList arguments) {
  bool in_quad = strncmp(name, "quad", 4) == 0;
  if (!in_quad && strncmp(name, "subgroup", 8) != 0) return (Datum){0};
  name += in_quad ? 4 : 8;
  VEC_EACH (argument, arguments) {
    if (!layout_parts(argument->layout)) return (Datum){0};
  }
  if (arguments.count)
    return arguments.count == 1 ? of_one(shader, name, arguments.items[0]) : of_two(shader, name, arguments, in_quad);
  if (strcmp(name, "Ballot") == 0)
    return vote(shader, name, datum_scalar(shader, NUMBER_BOOL, shader_integer(shader, true)));
  if (strcmp(name, "Elect") != 0) return (Datum){0};
  const Code *lane = shader_operate(shader, OP_LANE_ID, SCALAR_U32, 0, NULL);
  return datum_scalar(shader, NUMBER_BOOL, code_binary(shader->arena, OP_EQUAL, SCALAR_BOOL, lane, first_lane(shader)));
}
