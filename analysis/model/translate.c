// From instructions to terms.
#include "analysis/model/model.h"

#include <string.h>

enum { MAX_RECURSION = 400, MAX_TERM_DEPTH = 48 };

const Term *model_placeholder(Model *model, ValueId id) {
  // A narrow variable is within its range, or every use would wrap it and hide its step.
  Range range = scalar_range(kernel_at(model->kernel, id)->type);
  return term_atom(&model->terms,
                   (Atom){.kind = ATOM_PLACEHOLDER, .value = id, .range = range_is_bounded(range) ? range : RANGE_ANY});
}

const Term *model_opaque(Model *model, Atom atom, const Term *first_argument, Scope scope, uint32_t loop, bool open) {
  TermList arguments = {0};
  if (first_argument) VEC_PUSH(model->arena, arguments, first_argument);
  if (scope <= SCOPE_WARP)
    VEC_PUSH(model->arena, arguments, scope == SCOPE_THREAD ? model->thread_number : model->warp);
  for (int axis = 0; axis < 3 && scope <= SCOPE_BLOCK; axis++) {
    if (model->block[axis] && !term_is_constant(model->block[axis]))
      VEC_PUSH(model->arena, arguments, model->block[axis]);
  }
  // An open value takes a placeholder instead of the counters, since it may be needed to work out their bounds.
  if (open && loop)
    VEC_PUSH(model->arena, arguments, model_placeholder(model, kernel_loop(model->kernel, loop)->start));
  for (; !open && loop; loop = kernel_loop(model->kernel, loop)->parent)
    VEC_PUSH(model->arena, arguments, model_loop(model, loop)->counter);
  atom.arguments = arguments.items;
  atom.argument_count = arguments.count;
  return term_atom(&model->terms, atom);
}

static const Term *unknown(Model *model, ValueId id, const char *reason, Scope scope, bool open) {
  const Instruction *instruction = kernel_at(model->kernel, id);
  return model_opaque(
      model, (Atom){.kind = ATOM_UNKNOWN, .value = id, .name = reason, .range = scalar_range(instruction->type)}, NULL,
      scope, instruction->loop, open);
}

Scope model_written_scope(const Model *model, const Object *object) {
  return model->has_grid_barriers && object->space == SPACE_GLOBAL ? SCOPE_GRID : SCOPE_BLOCK;
}

// Memory that the kernel never writes is a function of the address. Other memory reads the same for two threads of a
// block at one address in one trip, since it could only differ through a race, which is then found by itself.
static const Term *loaded(Model *model, ValueId id, const Term *offset, bool open) {
  const Kernel *kernel = model->kernel;
  const Instruction *access = kernel_at(kernel, id);
  const Object *object = kernel_object(kernel, id);
  const Site *site = kernel_site(kernel, id);
  Atom atom = {.kind = site->kind == ACCESS_ATOMIC ? ATOM_TICKET : ATOM_LOAD,
               .value = id,
               .name = object->name,
               .range = scalar_range(access->type)};
  offset = term_offset(&model->terms, offset, object->start);
  if (site->kind == ACCESS_ATOMIC || (site->is_volatile && object->space != SPACE_SHARED))
    return model_opaque(model, atom, offset, SCOPE_THREAD, access->loop, open);
  if (model->written[object->storage] || object->space == SPACE_SHARED)
    return model_opaque(model, atom, offset, model_written_scope(model, object), access->loop, open);
  atom.value = -(int64_t)((uint64_t)object->storage << 40 | (uint64_t)site->size << 8 | access->type);
  return model_opaque(model, atom, offset, SCOPE_GRID, 0, false);
}

static const Term *uninterpreted(Model *model, const Instruction *instruction, const Term *const *operands) {
  const char *text = instruction->text ? instruction->text : "";
  uint32_t count = 0;
  while (count < MAX_OPERANDS && operands[count]) count++;
  uint64_t identity =
      hash_bytes(hash_mix(instruction->op << 8 | instruction->type, (uint64_t)instruction->value), text, strlen(text));
  const Atom *data = count ? term_as_atom(operands[0]) : NULL;
  Atom atom = {.kind = ATOM_UNKNOWN,
               .value = (int64_t)(identity | 1ULL << 62),
               .range = scalar_range(instruction->type),
               .argument_count = count,
               .arguments = operands};
  if (instruction->op == OP_EXTRACT && data && data->kind == ATOM_LOAD) {
    // A member of a loaded struct is a load too.
    atom = (Atom){.kind = ATOM_LOAD,
                  .value = (int64_t)hash_mix(identity, (uint64_t)data->value),
                  .name = data->name,
                  .range = atom.range,
                  .argument_count = data->argument_count,
                  .arguments = data->arguments};
  } else if (*text == APPLIED_LOAD) {
    atom.kind = ATOM_LOAD;
    atom.name = text + 1;
  } else if (instruction->op == OP_EXTRACT) {
    atom.name = data && data->kind == ATOM_UNKNOWN ? data->name : "it is part of untracked data";
  } else {
    atom.name = strcmp(text, "element") == 0 ? "it is read from a private array at a run-time index"
                                             : arena_printf(model->arena, "it comes from `%s`", text);
  }
  return term_atom(&model->terms, atom);
}

static const Term *parameter(Model *model, const Instruction *instruction) {
  UnknownModel *known = &model->unknowns[instruction->value];
  if (instruction->operands[0]) {
    const Term *formula = model_value(model, instruction->operands[0]);
    if (model->naming == USE_FORMULAS || term_is_constant(formula)) return formula;
    known->range =
        (Range){greater(known->range.low, formula->range.low), lesser(known->range.high, formula->range.high)};
    if (known->congruence.modulus == 1) known->congruence = formula->congruence;
  }
  const char *name = model->kernel->unknowns.items[instruction->value].name;
  return term_atom(&model->terms, (Atom){.kind = ATOM_PARAMETER,
                                         .value = instruction->value,
                                         .name = name,
                                         .range = known->range,
                                         .congruence = known->congruence});
}

static const Term *leaf(Model *model, const Instruction *instruction) {
  Terms *terms = &model->terms;
  switch (instruction->op) {
  // A large u32 is usually a negative number that was converted, and the two agree in the low bits.
  case OP_CONSTANT:
    return term_constant(terms, instruction->type == SCALAR_U32 ? scalar_wrap(SCALAR_I32, instruction->value)
                                                                : instruction->value);
  case OP_THREAD_ID: return model->thread[instruction->value];
  case OP_BLOCK_ID: return model->block[instruction->value];
  case OP_LANE_ID: return model->lane;
  case OP_PARAMETER: return parameter(model, instruction);
  default: return NULL;
  }
}

static const Term *base_address(Model *model, ValueId id) {
  const Object *object = kernel_object(model->kernel, id);
  Atom base = {.kind = ATOM_BASE,
               .value = object->storage,
               .name = object->name,
               .range = {!object->may_be_null, INT64_MAX},
               .congruence = {object->alignment, 0}};
  return term_offset(&model->terms, term_atom(&model->terms, base), object->start);
}

static const Term *operand(Model *model, const Instruction *user, ValueId id, bool open) {
  return !id                                                        ? NULL
         : open && kernel_at(model->kernel, id)->loop == user->loop ? model_open_value(model, id)
                                                                    : model_value(model, id);
}

// The formula of a butterfly over data does not show that its lanes agree.
static const Term *as_reduced(Model *model, ValueId id, const Term *formula, bool open) {
  const Instruction *step = kernel_at(model->kernel, id);
  Butterfly butterfly = formula->depends & ON_OPAQUE ? butterfly_at(model->kernel, id) : (Butterfly){0};
  if (!butterfly.lanes || model_scope(model, formula) >= SCOPE_WARP ||
      model_scope(model, operand(model, step, butterfly.guard, open)) < SCOPE_WARP)
    return formula;
  Atom total = {.kind = ATOM_UNKNOWN,
                .value = id,
                .name = "it depends on what other lanes hold",
                .range = formula->range,
                .congruence = formula->congruence};
  return model_opaque(model, total,
                      term_divide(&model->terms, model->lane, term_constant(&model->terms, butterfly.lanes)),
                      SCOPE_WARP, step->loop, open);
}

static const Term *translate(Model *model, ValueId id, bool open) {
  const Instruction *instruction = kernel_at(model->kernel, id);
  const Term *known = leaf(model, instruction), *operands[MAX_OPERANDS] = {0};
  if (known) return known;
  switch (instruction->op) {
  case OP_CARRIED: return open ? model_placeholder(model, id) : translate_carried(model, id);
  case OP_LOOP_RESULT: return translate_loop_result(model, id, open);
  case OP_UNSET: return operand(model, instruction, instruction->operands[0], open);
  case OP_BASE_ADDRESS: return base_address(model, id);
  case OP_UNKNOWN:
    return unknown(model, id, instruction->text ? instruction->text : "it is not modelled", (Scope)instruction->value,
                   open);
  case OP_ACCESS: return loaded(model, id, operand(model, instruction, instruction->operands[1], open), open);
  default: break;
  }
  for (int i = 0; i < MAX_OPERANDS; i++) operands[i] = operand(model, instruction, instruction->operands[i], open);
  if (op_is_warp_wide(instruction->op))
    return translate_warp_operation(model, id, operands, operand(model, instruction, instruction->guard, open), open);
  if (!op_is_arithmetic(instruction->op)) return uninterpreted(model, instruction, operands);
  return as_reduced(model, id, translate_arithmetic(model, instruction, operands), open);
}

static const Term *translate_within_limits(Model *model, ValueId id, bool open) {
  if (model->depth >= MAX_RECURSION) return unknown(model, id, "its formula is too long", SCOPE_THREAD, open);
  model->depth++;
  const Term *term = translate(model, id, open);
  model->depth--;
  if (term->depth <= MAX_TERM_DEPTH) return term;
  return unknown(model, id, "its formula is too long",
                 term->depends & (ON_THREAD | ON_PLACEHOLDER) ? SCOPE_THREAD : SCOPE_BLOCK, open);
}

const Term *model_value(Model *model, ValueId id) {
  if (!model->values[id]) model->values[id] = translate_within_limits(model, id, false);
  return model->values[id];
}

const Term *model_open_value(Model *model, ValueId id) {
  if (!kernel_at(model->kernel, id)->loop) return model_value(model, id);
  if (!model->open_values[id]) model->open_values[id] = translate_within_limits(model, id, true);
  return model->open_values[id];
}

const Term *model_exact(Model *model, ValueId id) {
  return translate_wrapped(&model->terms, model_value(model, id), kernel_at(model->kernel, id)->type);
}
