#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

enum { MAX_TABLE_BYTES = 1024, MAX_FOLDED_NODES = 2000 };

// One declarator of a variable.
typedef struct {
  const Node *declaration, *declarator, *name;
  const Type *type;
  const Node *initializer; // may be NULL
  bool has_value;          // `value` is the initializer, lowered early because the type needed it
  Value value;
  bool is_constexpr;
} Declared;

Entity *local_alias(const Env *env, const Type *type, const Code *address) {
  Entity *entity = entity_new(env, ENTITY_VARIABLE, type, address);
  entity->is_local = true;
  return entity;
}

Entity *local_variable(Env *env, const char *name, const Type *type, Span span, CodeList *steps) {
  return local_alias(env, type, steps_declare(env->arena, steps, variable_new(env, name, type, span)));
}

static Value initial_value(Env *env, Declared *declared) {
  if (declared->has_value) return declared->value;
  declared->has_value = true;
  const Node *node = declared->initializer;
  if (kind_of(env, node) != NODE_argument_list) return declared->value = lower_expression(env, node);
  declared->value = (Value){.kind = VALUE_LIST, .type = env->lowerer->unknown_type, .span = span_of(env, node)};
  declared->value.items = lower_arguments(env, node);
  if (declared->value.items.count == 1) declared->value = declared->value.items.items[0];
  return declared->value;
}

static const Type *list_of(Env *env, const Type *element) {
  Entity *argument = entity_new(env, ENTITY_TYPE, element, NULL);
  const Type *list = library_instance(env, "initializer_list", (EntityList){&argument, 1, 0});
  return list ? list : type_unknown(env, "std::initializer_list");
}

static const Type *with_auto_deduced(Env *env, Declared *declared) {
  if (!declared->initializer && !declared->has_value) return env->lowerer->unknown_type;
  Value value = initial_value(env, declared);
  bool is_list =
      value.kind == VALUE_LIST && !value.is_direct && kind_of(env, declared->initializer) == NODE_initializer_list;
  if (is_list && value.items.count) return list_of(env, type_decayed(env, value.items.items[0].type));
  if (value.kind == VALUE_LIST && value.items.count == 1) value = declared->value = value.items.items[0];
  if (value.kind > VALUE_PLACE) value = declared->value = value_read(env, value);
  // auto [a, b] = array; copies the array.
  if (kind_of(env, declared->name) == NODE_structured_binding_declarator && value.type->kind == TYPE_ARRAY &&
      declared->type->kind != TYPE_REFERENCE)
    return type_qualified(env, value.type->plain, declared->type->qualifiers);
  if (declared->type == env->lowerer->decltype_auto_type) return decltype_of_value(env, declared->initializer, value);
  const Type *deduced = deduce_auto(env, declared->type, value.type, value_is_lvalue(value));
  if (!deduced || deduced->kind == TYPE_VOID) deduced = env->lowerer->unknown_type;
  return declared_around(env, declared->declaration, declared->declarator, deduced);
}

// Pair p(1, 2.f); where Pair is a template.
static const Type *with_class_deduced(Env *env, Declared *declared) {
  const Node *name = field_of(declared->declaration, "type");
  const Entity *entity = is_name(env, name) ? resolve_name(env, name) : NULL;
  if (!entity || entity->kind != ENTITY_TEMPLATE) return declared->type;
  Value value = declared->initializer ? initial_value(env, declared) : (Value){.kind = VALUE_LIST};
  const Type *type = deduce_class(env, entity->template, value.kind == VALUE_LIST ? value.items : VALUES(value));
  return type ? declared_around(env, declared->declaration, declared->declarator, type) : declared->type;
}

static void settle_type(Env *env, Declared *declared) {
  if (declared->type->is_dependent)
    declared->type = with_auto_deduced(env, declared);
  else if (declared->type->kind == TYPE_UNKNOWN)
    declared->type = with_class_deduced(env, declared);
  const Type *type = declared->type;
  if (type->kind == TYPE_ARRAY && !type->length && declared->initializer) {
    int64_t length = initializer_length(env, type->element, initial_value(env, declared));
    if (length >= 0) declared->type = type_array(env, type->element, code_integer(env->arena, SCALAR_I64, length));
  }
  if (declared->is_constexpr) declared->type = type_qualified(env, declared->type, QUALIFIER_CONST);
}

static Declared read_declarator(Env *env, const Node *declaration, const Node *declarator, const Type *base) {
  Declared declared = {.declaration = declaration, .declarator = declarator, .name = declarator_name(env, declarator)};
  const Node *function = function_part(env, declarator);
  declared.initializer =
      function ? as_arguments(env, field_of(function, "parameters")) : initializer_of(env, declarator);
  declared.type = apply_declarator_until(env, base, declarator, function);
  declared.is_constexpr = has_token(env, declaration, "constexpr");
  return declared;
}

static const Code *initialize_declared(Env *env, Declared *declared, Value target) {
  Value value = declared->value;
  if (declared->has_value && kind_of(env, declared->initializer) == NODE_argument_list)
    return construct(env, target,
                     named_count(declared->initializer) != 1 && value.kind == VALUE_LIST ? value.items : VALUES(value));
  if (declared->has_value) return initialize(env, target, value);
  return declared->initializer ? initialize_from(env, target, declared->initializer) : construct_default(env, target);
}

static bool has_attribute(const Env *env, const Declared *declared, AttributeKind kind) {
  return !is_opencl(env) && declared_attribute(env, kind, declared->declaration, declared->declarator);
}

static Storage storage_of(const Env *env, const Declared *declared) {
  unsigned qualifiers = declared->type->qualifiers;
  bool is_extern = has_token(env, declared->declaration, "extern");
  if (qualifiers & QUALIFIER_SHARED || has_attribute(env, declared, ATTRIBUTE_SHARED))
    return is_extern ? STORAGE_DYNAMIC_SHARED : STORAGE_SHARED;
  bool is_fixed = qualifiers & QUALIFIER_CONST && declared->initializer;
  if (declared->is_constexpr && is_fixed && declared->type->kind != TYPE_ARRAY) return STORAGE_FOLDED;
  if (qualifiers & QUALIFIER_CONSTANT || has_attribute(env, declared, ATTRIBUTE_CONSTANT)) return STORAGE_CONSTANT;
  if (qualifiers & QUALIFIER_GLOBAL || has_attribute(env, declared, ATTRIBUTE_DEVICE)) return STORAGE_GLOBAL;
  bool is_local = env->body && !env->record && !is_extern && !has_token(env, declared->declaration, "static");
  if (is_fixed && (declared->is_constexpr || !is_local)) return STORAGE_FOLDED;
  if (is_local) return STORAGE_PRIVATE;
  return is_opencl(env) || (env->body && !is_host(env)) ? STORAGE_GLOBAL : STORAGE_HOST;
}

// A call may always give one number, as a status code does, and still have to run.
static bool has_no_effects(const Code *code, uint32_t *budget) {
  if (!code || *budget == 0 || code->kind == CODE_ARGUMENT || code->kind == CODE_OPAQUE || code->kind == CODE_LAUNCH)
    return false;
  --*budget;
  if (code->kind == CODE_HELD) return has_no_effects(code->target, budget);
  if (code->kind == CODE_ADDRESS) return !code->variable->name || code->variable->storage == STORAGE_FOLDED;
  if (code->kind == CODE_FUNCTION) {
    const Instance *instance = code->function->lower_context;
    return code->function->is_library || instance->callable->is_constexpr || code->function->is_kernel;
  }
  for (uint32_t i = 0; i < code->operand_count; i++) {
    if (!has_no_effects(code->operands[i], budget)) return false;
  }
  return true;
}

// The value of a const scalar whose initializer is a constant.
static const Code *constant_of(Env *env, Declared *declared) {
  const Type *type = declared->type;
  bool is_const = (type->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST;
  if (!is_const || (!declared->initializer && !declared->has_value)) return NULL;
  if (!type_is_arithmetic(type) && (type->kind != TYPE_POINTER || type->element->kind != TYPE_FUNCTION)) return NULL;
  Value value = initial_value(env, declared);
  declared->value = kind_of(env, declared->initializer) == NODE_argument_list ? convert_by_cast(env, value, type, false)
                                                                              : convert(env, value, type);
  uint32_t budget = MAX_FOLDED_NODES;
  return declared->is_constexpr || has_no_effects(declared->value.code, &budget)
             ? fold_constant(env, declared->value.code)
             : NULL;
}

static Variable *declared_variable(Env *env, const Declared *declared, Storage storage) {
  const char *name = declared->name ? name_key(env, declared->name) : NULL;
  Variable *variable = variable_new(env, name, declared->type, span_of(env, declared->name));
  uint32_t alignment = declared_alignment(env, declared->declaration, declared->declarator);
  if (alignment > variable->alignment) variable->alignment = alignment;
  variable->may_be_larger = type_uncertain_part(declared->type);
  if (variable->may_be_larger && storage != STORAGE_PRIVATE) variable->size = 0;
  variable->storage = storage;
  // Hosts keep a tensor map from call to call, and encode it again only when a size changes.
  const Type *kept = declared->type->kind == TYPE_POINTER ? declared->type->element : declared->type;
  variable->is_cache =
      storage == STORAGE_HOST && type_is_of_library(kept) && strcmp(kept->record->name, "CUtensorMap_st") == 0;
  return variable;
}

// A small table in device memory is read like any memory, but what it holds is known.
static const Variable *known_table(Env *env, Declared *declared, const Variable *variable) {
  unsigned qualifiers = declared->type->qualifiers;
  bool is_immutable =
      (qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST || (is_opencl(env) && qualifiers & QUALIFIER_CONSTANT);
  if (!is_immutable || !declared->initializer || variable->size <= 0 || variable->size > MAX_TABLE_BYTES) return NULL;
  Variable *table = declared_variable(env, declared, STORAGE_FOLDED);
  table->initializer =
      initialize_declared(env, declared, value_place(declared->type, code_address(env->arena, table), table->span));
  return table;
}

// Fills in the entity, and returns what must run where the variable is declared.
static const Code *define_variable(Env *env, Entity *entity, Declared *declared) {
  Storage storage = storage_of(env, declared);
  const Code *constant = constant_of(env, declared);
  if (constant) storage = STORAGE_FOLDED;
  // What could not be folded may name other locals, which only a private variable's initializer can read.
  if (!constant && storage == STORAGE_FOLDED && env->body && !env->record && !type_is_composite(declared->type))
    storage = STORAGE_PRIVATE;
  Variable *variable = declared_variable(env, declared, storage);
  const Code *handle =
      storage == STORAGE_HOST && !env->record && declared->type->scalar == SCALAR_POINTER && variable->name
          ? global_handle(env, variable->name)
          : NULL;
  if (handle) {
    variable->storage = STORAGE_FOLDED;
    variable->initializer = CODE_NEW(env->arena, CODE_STORE, SCALAR_VOID, code_address(env->arena, variable), handle);
  }
  if (storage == STORAGE_GLOBAL && !env->body && !env->record && variable->name && !env->source->is_template &&
      !has_token(env, declared->declaration, "static"))
    variable->allocation = linked_name(env, variable->name);
  entity->kind = ENTITY_VARIABLE;
  entity->type = declared->type;
  entity->code = code_address(env->arena, variable);
  entity->constant = constant;
  entity->is_local = storage == STORAGE_PRIVATE;
  variable->starts_unset = entity->is_local && !declared->initializer && !declared->has_value &&
                           !env->source->built_in && !type_uncertain_part(declared->type);
  if (storage == STORAGE_PRIVATE && is_always_returned(env, declared->name, declared->type)) {
    entity->code = env->body->result_address;
    env->body->named_result = entity;
  }
  Value target = value_place(declared->type, entity->code, variable->span);
  if (storage == STORAGE_FOLDED)
    variable->initializer = constant ? value_store(env, target, constant) : initialize_declared(env, declared, target);
  if (storage == STORAGE_CONSTANT || storage == STORAGE_GLOBAL) variable->table = known_table(env, declared, variable);
  if (storage != STORAGE_PRIVATE) return step_nothing(env->arena);
  // Its constructor and its destructor may do anything, even if nothing uses it.
  if (type_innermost(declared->type)->kind == TYPE_UNKNOWN && !declared->initializer && !declared->has_value &&
      !is_host(env) && !is_opencl(env))
    return CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID, step_declare(env->arena, variable),
                    not_constructible(env, target, (ValueList){0}));
  return CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID, step_declare(env->arena, variable),
                  initialize_declared(env, declared, target));
}

// Moves to `const int Box::size = 4;` from the declaration in Box.
static void find_initialized(Env **env, const Node **declaration, const Node **declarator) {
  Record *record = (*env)->record;
  const char *member = name_key(*env, declarator_name(*env, *declarator));
  DeclarationList others = unit_find((*env)->lowerer->unit, record->name);
  VEC_EACH (other, others) {
    Env *scope = declaration_env((*env)->lowerer, *other);
    const Node *node = (*other)->has_body || (*other)->is_template ? NULL : unit_parse(scope->lowerer->unit, *other);
    const Node *own = field_of(node, "declarator"), *name = declarator_name(scope, own);
    const Entity *class =
        initializer_of(scope, own) && name_key(scope, name) == member ? resolve_qualifier(scope, name) : NULL;
    if (!node || !class || class->type != record->type) continue;
    *env = env_new(record->env);
    (*env)->source = *other;
    *declaration = node;
    *declarator = own;
    return;
  }
}

void define_static_variable(Env *env, Entity *entity, const Node *declaration, const Node *declarator) {
  if (env->record && !initializer_of(env, declarator)) find_initialized(&env, &declaration, &declarator);
  if (declaration->broken) return;
  Declared declared = read_declarator(env, declaration, declarator, specified_type(env, declaration));
  settle_type(env, &declared);
  if (declared.type->kind != TYPE_REFERENCE) {
    define_variable(env, entity, &declared);
  } else if (declared.initializer) {
    entity->declared = declared.type;
    entity->type = declared.type->element;
    entity->code = bind_reference(env, initial_value(env, &declared), entity->type);
    entity->kind = ENTITY_VARIABLE;
  }
}

static void define_local(Env *env, Declared *declared, CodeList *steps) {
  settle_type(env, declared);
  bool has_parts = kind_of(env, declared->name) == NODE_structured_binding_declarator;
  Entity *entity = entity_new(env, ENTITY_BROKEN, NULL, NULL);
  const Type *type = declared->type;
  if (type->kind == TYPE_REFERENCE) {
    Value value = initial_value(env, declared);
    // In parentheses, an explicit conversion serves too.
    bool converts = kind_of(env, declared->initializer) == NODE_argument_list && value.type->record &&
                    type->element->scalar != SCALAR_VOID && !choose_conversion(env, value, type, true, false).instance;
    const Code *address =
        bind_reference(env, converts ? convert_by_cast(env, value, type->element, false) : value, type->element);
    temporary_extend(env, address);
    entity = local_alias(env, type->element, hold(env, steps, full_expression(env, address)));
    entity->declared = type;
  }
  // A const's initializer is read before its variable exists; any other may name it, as in sizeof *p.
  if (type->qualifiers & QUALIFIER_CONST && type_is_arithmetic(type) && declared->initializer)
    initial_value(env, declared);
  if (!has_parts) bind_name(env, name_key(env, declared->name), entity);
  if (type->kind != TYPE_REFERENCE) emit(env, steps, full_expression(env, define_variable(env, entity, declared)));
  emit(env, steps, probed_layout(env, type_referred(type), span_of(env, declared->name)));
  if (has_parts) bind_parts(env, declared->name, entity, steps);
  if (entity == env->body->named_result) env->body->named_result_depth = scope_depth(env);
  if (type->kind != TYPE_REFERENCE && entity->is_local)
    destroy_at_scope_end(env, value_place(type, entity->code, span_of(env, declared->name)));
}

void declare_with_value(Env *env, const Node *declaration, const Node *declarator, Value value, CodeList *steps) {
  Declared declared = read_declarator(env, declaration, declarator, specified_type(env, declaration));
  declared.has_value = true;
  declared.value = value;
  define_local(env, &declared, steps);
}

void declare_unnamed_union(Env *env, const Node *specifier, CodeList *steps) {
  const Type *type = declare_tag(env, specifier);
  if (!type->record) return;
  Entity *whole = local_variable(env, "union", type, span_of(env, specifier), steps);
  if (find_attribute(env, ATTRIBUTE_SHARED, specifier->first, specifier->first)) {
    Variable *shared = variable_new(env, "union", type, span_of(env, specifier));
    shared->storage = STORAGE_SHARED;
    whole = entity_new(env, ENTITY_VARIABLE, type, code_address(env->arena, shared));
  }
  VEC_EACH (member, type->record->members) {
    Entity *part = arena_copy(env->arena, whole, 1, sizeof *whole);
    part->type = (*member)->type;
    if ((*member)->name) bind_name(env, (*member)->name, part);
  }
}

void lower_declaration(Env *env, const Node *node, CodeList *steps) {
  const Type *base = specified_type(env, node);
  EACH_CHILD(declarator, node) {
    if (!in_field(declarator, "declarator")) continue;
    const Node *function = function_part(env, declarator);
    if (function && !parameters_are_arguments(env, function)) {
      declare_function(env, node, declarator, NULL);
      continue;
    }
    Declared declared = read_declarator(env, node, declarator, base);
    bool is_outside = has_token(env, node, "extern") && storage_of(env, &declared) != STORAGE_DYNAMIC_SHARED;
    if (!is_outside || !lookup_name(env, name_key(env, declared.name))) define_local(env, &declared, steps);
  }
}
