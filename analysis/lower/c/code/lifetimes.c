#include "analysis/lower/c/lifetimes.h"

#include "analysis/lower/c/overloads.h"

enum { MAX_DESTROYED_ELEMENTS = 256, MAX_SEARCHED_NODES = 100000 };

static bool needs_destruction(const Type *type) {
  Record *record = type_innermost(type)->record;
  if (record) record_layout(record);
  return record && record->has_destructor;
}

static bool is_destroyed_here(const Env *env, const Type *type) {
  return env->body && env->body->runs_destructors && needs_destruction(type);
}

static void destroy_elements(Env *env, Value array, CodeList *steps) {
  int64_t length = type_length(array.type), size = type_size(array.type->element);
  if (length < 0 || length > MAX_DESTROYED_ELEMENTS) {
    emit(env, steps,
         value_opaque(env, array.span, VALUES(array),
                      "the destructors of more than 256 elements, or of an unknown number, are not followed")
             .code);
    return;
  }
  while (length-- > 0) emit(env, steps, destroy(env, value_part(env, array, array.type->element, length * size)));
}

static void destroy_record(Env *env, Value object, CodeList *steps) {
  Record *record = object.type->record;
  Instance *destructor =
      record->destructor && !record->destructor->is_defaulted ? instance_of(record->destructor, NULL) : NULL;
  if (destructor)
    emit(env, steps,
         step_at(object.span,
                 CODE_NEW(env->arena, CODE_CALL, SCALAR_VOID, instance_code(env, destructor), object.code)));
  for (uint32_t i = record->is_union ? 0 : record->members.count; i-- > 0;) {
    const Member *member = record->members.items[i];
    if (needs_destruction(member->type))
      emit(env, steps, destroy(env, value_part(env, object, member->type, member->offset)));
  }
}

const Code *destroy(Env *env, Value object) {
  CodeList steps = {0};
  if (!needs_destruction(object.type)) return step_nothing(env->arena);
  if (!lowering_enter(env->lowerer)) return step_opaque(env->arena, object.span, lowering_limit(env->lowerer));
  (object.type->kind == TYPE_ARRAY ? destroy_elements : destroy_record)(env, object, &steps);
  lowering_leave(env->lowerer);
  return code_after(env, steps, NULL);
}

uint32_t scope_depth(const Env *env) { return env->body ? env->body->cleanups.count : 0; }

void destroy_at_scope_end(Env *env, Value variable) {
  if (is_destroyed_here(env, variable.type)) VEC_PUSH(env->arena, env->body->cleanups, destroy(env, variable));
}

void scope_close(Env *env, uint32_t depth, CodeList *steps) {
  while (scope_depth(env) > depth) emit(env, steps, env->body->cleanups.items[--env->body->cleanups.count]);
}

Code *region_open(Env *env) {
  Code *region = step_region(env->arena);
  region_settle(env, region);
  return region;
}

void region_settle(Env *env, const Code *region) {
  if (scope_depth(env)) map_put_number(env->arena, &env->body->region_depths, map_key(region), scope_depth(env));
}

const Code *region_leave(Env *env, const Code *region) {
  CodeList steps = {0};
  uint32_t kept = scope_depth(env) ? map_get_number(&env->body->region_depths, map_key(region)) : 0;
  for (uint32_t i = scope_depth(env); i-- > kept;) emit(env, &steps, env->body->cleanups.items[i]);
  return code_after(env, steps, step_leave(env->arena, region));
}

void destroy_all(Env *env, bool keeps_result, CodeList *steps) {
  for (uint32_t i = scope_depth(env); i-- > 0;) {
    if (!keeps_result || i != env->body->named_result_depth) emit(env, steps, env->body->cleanups.items[i]);
  }
}

// A temporary's code is made before it is known what becomes of it, so these nodes are changed afterwards. It is found
// by its address and by its marker, in the lowerer's map.
typedef struct {
  Value place;
  Code *declaration;
  Code *marker;    // runs once it is built; NULL if there is nothing to destroy
  bool is_settled; // it has been elided, extended or destroyed
} Temporary;

void temporary_declared(Env *env, Value temporary, Code *declaration) {
  const Record *record = type_innermost(temporary.type)->record;
  // A constructor may keep a pointer into its object.
  if (!record ||
      (is_trivially_copied(temporary.type) && (!record->needs_construction || type_is_of_library(record->type))))
    return;
  Temporary *entry = ARENA_NEW(env->arena, Temporary);
  *entry = (Temporary){.place = temporary, .declaration = declaration};
  map_put(env->arena, &env->lowerer->temporaries, map_key(temporary.code), entry);
}

Value temporary_built(Env *env, CodeList steps, Value temporary) {
  Temporary *entry = map_get(&env->lowerer->temporaries, map_key(temporary.code));
  if (entry && is_destroyed_here(env, temporary.type)) {
    entry->marker = CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID, step_nothing(env->arena));
    map_put(env->arena, &env->lowerer->temporaries, map_key(entry->marker), entry);
    env->body->open_temporaries++;
    emit(env, &steps, entry->marker);
  }
  return value_after(env, steps, temporary);
}

// Where an address comes from: a temporary, a choice between two addresses, or something else.
static const Code *origin_of(const Env *env, const Code *address) {
  while (!map_get(&env->lowerer->temporaries, map_key(address)) && code_address_source(address))
    address = code_address_source(address);
  return address;
}

static Temporary *temporary_at(const Env *env, const Code *address) {
  return map_get(&env->lowerer->temporaries, map_key(origin_of(env, address)));
}

static bool awaits_destruction(const Env *env, const Code *address) {
  const Code *origin = origin_of(env, address);
  const Temporary *temporary = temporary_at(env, origin);
  if (temporary) return temporary->marker && !temporary->is_settled;
  return origin->kind == CODE_IF &&
         (awaits_destruction(env, origin->operands[1]) || awaits_destruction(env, origin->operands[2]));
}

static void settle(Env *env, Temporary *temporary) {
  if (temporary->marker && !temporary->is_settled && env->body && env->body->open_temporaries)
    env->body->open_temporaries--;
  temporary->is_settled = true;
}

bool temporary_elide(Env *env, Value prvalue, Value target) {
  Temporary *temporary = prvalue.is_prvalue ? temporary_at(env, prvalue.code) : NULL;
  if (!temporary || temporary == temporary_at(env, target.code)) return false;
  settle(env, temporary);
  *temporary->declaration = *step_nothing(env->arena);
  // The target may itself be elided later, so its node is pointed to, not copied.
  *(Code *)temporary->place.code =
      *CODE_NEW(env->arena, CODE_OFFSET, SCALAR_POINTER, target.code, code_integer(env->arena, SCALAR_I64, 0));
  return true;
}

void temporary_extend(Env *env, const Code *address) {
  if (!env->body || !env->body->open_temporaries || !awaits_destruction(env, address)) return;
  Temporary *temporary = temporary_at(env, address);
  if (temporary) {
    settle(env, temporary);
    destroy_at_scope_end(env, temporary->place);
  } else {
    VEC_PUSH(env->arena, env->body->cleanups,
             step_opaque(env->arena, origin_of(env, address)->span,
                         "a reference keeps alive a temporary that only one arm of `?:` makes"));
  }
}

typedef struct {
  Env *env;
  CodeList before, destructors;
  uint32_t nodes;
} Sweep;

// One that is built in a branch sets a flag, which its destructor tests.
static const Code *destroy_if_built(Sweep *sweep, Temporary *temporary) {
  Env *env = sweep->env;
  Value flag = value_temporary(env, &sweep->before, type_scalar(env, SCALAR_BOOL), temporary->place.span);
  emit(env, &sweep->before, value_store(env, flag, code_integer(env->arena, SCALAR_BOOL, false)));
  emit(env, &sweep->before, arena_copy(env->arena, temporary->declaration, 1, sizeof(Code)));
  *temporary->declaration = *step_nothing(env->arena);
  temporary->marker->operands[0] = value_store(env, flag, code_integer(env->arena, SCALAR_BOOL, true));
  return code_if(env, value_read(env, flag).code, destroy(env, temporary->place), step_nothing(env->arena),
                 temporary->place.span);
}

// Meets the markers in the order in which they run.
static void sweep_code(Sweep *sweep, const Code *code, bool is_in_branch) {
  Env *env = sweep->env;
  if (!code || sweep->nodes++ > MAX_SEARCHED_NODES) return;
  Temporary *temporary = code->kind == CODE_SEQUENCE ? map_get(&env->lowerer->temporaries, map_key(code)) : NULL;
  if (temporary && !temporary->is_settled) {
    settle(env, temporary);
    VEC_PUSH(env->arena, sweep->destructors,
             is_in_branch ? destroy_if_built(sweep, temporary) : destroy(env, temporary->place));
  }
  // In the loop that fills an array, each element's temporaries end with it.
  if (code->kind == CODE_LOOP) return;
  for (uint32_t i = 0; i < code->operand_count; i++)
    sweep_code(sweep, code->operands[i], is_in_branch || (code->kind == CODE_IF && i > 0));
}

const Code *full_expression(Env *env, const Code *code) {
  if (!env->body || !env->body->open_temporaries) return code;
  Sweep sweep = {.env = env};
  sweep_code(&sweep, code, false);
  if (sweep.nodes > MAX_SEARCHED_NODES)
    VEC_PUSH(env->arena, sweep.destructors,
             step_opaque(env->arena, env->source->name_span, "an expression with temporaries is too large"));
  if (!sweep.destructors.count) return code;
  const Code *value = hold(env, &sweep.before, code);
  for (uint32_t i = sweep.destructors.count; i-- > 0;) emit(env, &sweep.before, sweep.destructors.items[i]);
  return code_after(env, sweep.before, value);
}
