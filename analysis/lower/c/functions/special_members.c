// The copy and move constructors and assignments that the compiler declares for a class, and what they do.
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"

enum { MAX_COPIED_ELEMENTS = 256 };

// What a class declares itself, of constructors or of assignments.
typedef struct {
  bool has_copy, has_move;
  bool has_code; // one of those is not defaulted
} Declared;

static Declared survey(Record *record, CallableList functions) {
  Declared declared = {0};
  VEC_EACH (item, functions) {
    Callable *function = *item;
    bool takes_one = function->least_arguments <= 1 && function->most_arguments >= 1;
    const Instance *instance =
        takes_one && !function->template && function->owner == record ? instance_of(function, NULL) : NULL;
    const Type *type = instance && instance->formals.count ? instance->formals.items[0].type : NULL;
    if (!type || type_referred(type)->record != record) continue;
    // The prelude declares an assignment from volatile beside the one that it leaves to the compiler.
    if (type_referred(type)->qualifiers & QUALIFIER_VOLATILE && function->env->source->built_in) continue;
    *(type->is_rvalue ? &declared.has_move : &declared.has_copy) = true;
    declared.has_code |= !function->is_defaulted;
  }
  return declared;
}

// `parameter` may be NULL.
static void add_implicit(Record *record, Entity *set, bool is_constructor, const Type *parameter, bool is_deleted) {
  Env *env = record->env;
  Callable *callable = ARENA_NEW(env->arena, Callable);
  *callable = (Callable){.name = is_constructor ? record->name : "operator=",
                         .env = env,
                         .owner = record,
                         .is_constructor = is_constructor,
                         .is_defaulted = true,
                         .is_deleted = is_deleted,
                         .is_device = true,
                         .is_host_too = true};
  callable->least_arguments = callable->most_arguments = parameter != NULL;
  Instance *instance = ARENA_NEW(env->arena, Instance);
  *instance =
      (Instance){.callable = callable, .env = env, .definition = instance, .result = type_scalar(env, SCALAR_VOID)};
  if (parameter) VEC_PUSH(env->arena, instance->formals, (Formal){.type = parameter});
  map_put(env->arena, &callable->instances, arguments_hash((EntityList){0}), instance);
  VEC_PUSH(env->arena, set->functions, callable);
}

static CallableList declared_assignments(Record *record) {
  const char *name = intern(record->env, "operator=");
  // Each class has its own, which hide those of its bases. The prelude does not bother to repeat them.
  const Entity *found =
      type_is_of_library(record->type) ? lookup_member(record->env, record, name) : bound_name(record->env, name);
  return found ? found->functions : (CallableList){0};
}

static void inherit_from_members(Record *record, SpecialMembers *special) {
  VEC_EACH (member, record->members) {
    if (!(*member)->type) continue;
    const Type *type = type_innermost((*member)->type);
    if (type->kind == TYPE_REFERENCE || type->qualifiers & QUALIFIER_CONST) special->assigns_by_bytes = false;
    if (!type->record || record->is_union) continue;
    special->constructs_by_bytes &= special_members(type->record)->constructs_by_bytes;
    special->assigns_by_bytes &= special_members(type->record)->assigns_by_bytes;
    special->runs_assignment |= special_members(type->record)->runs_assignment;
  }
}

static void declare_implicit_members(Record *record, SpecialMembers *special, Declared constructs, Declared assigns) {
  Env *env = record->env;
  const Type *copied = type_reference(env, type_qualified(env, record->type, QUALIFIER_CONST), false);
  const Type *moved = type_reference(env, record->type, true);
  bool moves = constructs.has_move || assigns.has_move, has_own_constructor = false;
  VEC_EACH (constructor, record->constructors) has_own_constructor |= (*constructor)->owner == record;
  if (!has_own_constructor) add_implicit(record, &special->constructors, true, NULL, false);
  if (!constructs.has_copy) add_implicit(record, &special->constructors, true, copied, moves);
  if (!assigns.has_copy) add_implicit(record, &special->assignments, false, copied, moves);
  if (moves || constructs.has_copy || assigns.has_copy || record->destructor) return;
  add_implicit(record, &special->constructors, true, moved, false);
  add_implicit(record, &special->assignments, false, moved, false);
}

const SpecialMembers *special_members(Record *record) {
  if (record->special) return record->special;
  record_layout(record);
  Env *env = record->env;
  SpecialMembers *special = ARENA_NEW(env->arena, SpecialMembers);
  record->special = special;
  special->constructors = (Entity){.kind = ENTITY_FUNCTIONS, .functions = record->constructors};
  special->assignments = (Entity){.kind = ENTITY_FUNCTIONS, .functions = declared_assignments(record)};
  special->constructors.functions.capacity = special->assignments.functions.capacity = 0;
  Declared constructs = survey(record, record->constructors), assigns = survey(record, special->assignments.functions);
  // A class that declares only a move has its copy deleted.
  special->constructs_by_bytes =
      !constructs.has_code && (constructs.has_copy || !(constructs.has_move || assigns.has_move));
  special->assigns_by_bytes = !assigns.has_code && (assigns.has_copy || !(constructs.has_move || assigns.has_move));
  special->runs_assignment = assigns.has_code;
  declare_implicit_members(record, special, constructs, assigns);
  if (!lowering_enter(env->lowerer)) return special;
  inherit_from_members(record, special);
  lowering_leave(env->lowerer);
  return special;
}

bool is_trivially_copied(const Type *type) {
  Record *record = type_innermost(type)->record;
  return !record || (special_members(record)->constructs_by_bytes && !record->has_destructor);
}

const Code *copy_part(Env *env, Value to, Value from, bool is_assignment) {
  Record *record = type_innermost(to.type)->record;
  ill_formed_if(env, is_assignment && (to.type->kind == TYPE_REFERENCE || to.type->qualifiers & QUALIFIER_CONST));
  if (to.bit_field) return initialize(env, to, from);
  if (!record ||
      (is_assignment ? special_members(record)->assigns_by_bytes : special_members(record)->constructs_by_bytes))
    return value_copy(env, to, from);
  if (to.type->kind != TYPE_ARRAY)
    return is_assignment ? value_effects(env, apply_assignment(env, "=", to, from, to.span))
                         : construct(env, to, VALUES(from));
  int64_t length = type_length(to.type), size = type_size(to.type->element);
  if (length < 0 || length > MAX_COPIED_ELEMENTS)
    return value_opaque(env, to.span, VALUES(to, from), "an array of more than 256 objects of `%s` is copied",
                        record->name)
        .code;
  CodeList steps = {0};
  for (int64_t i = 0; i < length; i++)
    emit(env, &steps,
         copy_part(env, value_part(env, to, to.type->element, i * size),
                   value_part(env, from, to.type->element, i * size), is_assignment));
  return code_after(env, steps, NULL);
}

const Code *copy_members(Env *env, Value to, Value from, bool is_assignment) {
  Record *record = to.type->record;
  bool has_code = false;
  VEC_EACH (member, record->members) {
    Record *inner = type_innermost((*member)->type)->record;
    has_code |= inner && !(is_assignment ? special_members(inner)->assigns_by_bytes
                                         : special_members(inner)->constructs_by_bytes);
  }
  if (record->is_union || (!has_code && !in_trial(env))) return value_copy(env, to, from);
  if (!lowering_enter(env->lowerer))
    return value_opaque(env, to.span, VALUES(to, from), "%s", lowering_limit(env->lowerer)).code;
  CodeList steps = {0};
  VEC_EACH (item, record->members) {
    const Member *member = *item;
    if (!member->is_padding)
      emit(env, &steps,
           copy_part(env, member_target(env, to, member, member->offset),
                     member_target(env, from, member, member->offset), is_assignment));
  }
  lowering_leave(env->lowerer);
  return code_after(env, steps, NULL);
}
