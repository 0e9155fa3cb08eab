#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"

#include <string.h>

enum { MAX_FIELDS = 512 };

static Space pointed_space(const Type *pointee) {
  if (pointee->qualifiers & QUALIFIER_SHARED) return SPACE_SHARED;
  return pointee->qualifiers & QUALIFIER_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL;
}

static void add_fields(Env *env, Parameter *parameter, const char *name, const Type *type, int64_t offset);

static void add_member_fields(Env *env, Parameter *parameter, const char *name, Record *record, int64_t offset) {
  record_layout(record);
  int64_t covered = -1;
  VEC_EACH (item, record->members) {
    const Member *member = *item;
    // Of the members that share bytes, in a union or as bit-fields, the first stands for all.
    if (member->offset <= covered && !member->is_base) continue;
    if (member->width && member->unit_size != type_size(member->type)) continue;
    if (member->type->record && member->type->record->is_empty) continue;
    if (!member->is_base) covered = member->offset;
    // A library's wrapper of an array is subscripted itself.
    bool is_wrapped = record->members.count == 1 && member->type->kind == TYPE_ARRAY && record->env->source->built_in;
    const char *path = member->name && !is_wrapped ? arena_printf(env->arena, "%s.%s", name, member->name) : name;
    add_fields(env, parameter, path, member->type, offset + member->offset);
  }
}

static void add_fields(Env *env, Parameter *parameter, const char *name, const Type *type, int64_t offset) {
  if (parameter->fields.count >= MAX_FIELDS || !lowering_enter(env->lowerer)) return;
  if (type->record) {
    add_member_fields(env, parameter, name, type->record, offset);
  } else if (type_is_composite(type)) {
    for (int i = 0; i < type_length(type) && i < MAX_FIELDS; i++) {
      const char *path = arena_printf(env->arena, type->kind == TYPE_VECTOR ? "%s.s%x" : "%s[%d]", name, i);
      add_fields(env, parameter, path, type->element, offset + i * type_size(type->element));
    }
  } else {
    Field field = {.name = name,
                   .type = type->is_half && parameter->struct_size ? SCALAR_U16 : type->scalar,
                   .offset = (uint32_t)offset};
    if (type->scalar == SCALAR_POINTER) {
      field.space = pointed_space(type->element);
      field.pointee_size = type_uncertain_part(type->element) ? 0 : (uint32_t)type_size(type_innermost(type->element));
      const Record *record = type_innermost(type->element)->record;
      if (record && record->node) field.pointee_struct = span_of(record->outer, record->node);
    }
    VEC_PUSH(env->arena, parameter->fields, field);
  }
  lowering_leave(env->lowerer);
}

static const Attribute *find_kernel_attribute(const Instance *instance, AttributeKind kind) {
  const Callable *callable = instance->callable;
  uint32_t last = callable->body ? callable->body->first : callable->node->end;
  return find_attribute(instance->env, kind, callable->owner ? callable->node->first : 0, last);
}

static uint32_t kernel_attribute(const Instance *instance, AttributeKind kind, uint32_t index) {
  return (uint32_t)attribute_number(instance->env, find_kernel_attribute(instance, kind), index);
}

// Those that an #if inside the kernel's declaration tests.
static void list_undefined_macros(Env *env, Function *function) {
  InfluenceList influences = unit_influences(env->lowerer->unit, env->source, 0, env->source->token_count);
  VEC_EACH (influence, influences) {
    const Conditional *conditional = influence->conditional;
    if (!span_equals(influence->span, conditional->span) || conditional->span.begin < env->source->tokens[0].span.begin)
      continue;
    VEC_EACH (macro, conditional->undefined_macros)
      function_assume(env->arena, function, ASSUMES_STANDING, arena_printf(env->arena, "%s is not defined", *macro));
  }
}

void describe_kernel(Instance *instance, Function *function) {
  Env *env = instance->env;
  uint32_t first = function->parameters.count - instance->formals.count;
  for (uint32_t i = 0, position = 0; i < instance->formals.count; i++) {
    Parameter *parameter = &function->parameters.items[first + i];
    const Formal *formal = &instance->formals.items[i];
    position = i && formal->is_pack && formal[-1].is_pack ? position + 1 : 0;
    if (!formal->name)
      parameter->name = arena_printf(env->arena, "(parameter %u)", i + 1);
    else if (formal->is_pack)
      parameter->name = arena_printf(env->arena, "%s...[%u]", parameter->name, position);
    add_fields(env, parameter, parameter->name, formal->type, 0);
  }
  list_macro_types(env->lowerer->last_kernel = instance);
  VEC_EACH (macro, env->lowerer->implied.macros)
    function_assume(env->arena, function, ASSUMES_GUESS,
                    arena_printf(env->arena, "-D%s (a host builds with it)", *macro));
  VEC_EACH (number, env->lowerer->implied.numbers)
    function_assume(env->arena, function, ASSUMES_STANDING,
                    arena_printf(env->arena, "-D%s (its host builds with it)", *number));
  VEC_EACH (header, env->lowerer->implied.headers)
    function_assume(
        env->arena, function, ASSUMES_GUESS,
        arena_printf(env->arena, "%s comes first (nothing includes it)", strrchr((*header)->path, '/') + 1));
  list_undefined_macros(env, function);
}

void describe_kernel_limits(const Instance *instance, Function *function) {
  function->max_threads = kernel_attribute(instance, ATTRIBUTE_LAUNCH_BOUNDS, 0);
  function->required_lanes = kernel_attribute(instance, ATTRIBUTE_SUBGROUP_SIZE, 0);
  const Attribute *cluster = find_kernel_attribute(instance, ATTRIBUTE_CLUSTER);
  for (uint32_t axis = 0; cluster && axis < 3; axis++) {
    uint32_t size = axis && axis >= cluster->argument_count ? 1 : kernel_attribute(instance, ATTRIBUTE_CLUSTER, axis);
    function->required_cluster[axis] = size ? size : UINT32_MAX;
  }
  uint32_t block[3];
  for (uint32_t axis = 0; axis < 3; axis++) block[axis] = kernel_attribute(instance, ATTRIBUTE_REQUIRED_BLOCK, axis);
  for (uint32_t axis = 0; axis < 3 && block[0] && block[1] && block[2]; axis++)
    function->required_block[axis] = block[axis];
}

static bool names_only_known(Env *env) {
  const Token *tokens = env->source->tokens;
  for (uint32_t i = 0; i < env->source->token_count; i++) {
    bool is_member = i > 0 && tokens[i - 1].text[0] == '.';
    if (tokens[i].kind != TOKEN_NAME || is_member || keyword_type(env, tokens[i].text)) continue;
    if (!lookup_name(env, tokens[i].text) && tokens[i].text != intern(env, "sizeof")) return false;
  }
  return true;
}

const Code *lower_assumptions(Env *env, const Function *function) {
  const LowerOptions *options = env->lowerer->options;
  if (env->source->is_in_prefix) spoil_reuse(env->lowerer);
  StringList assumptions = user_assumptions(options, function->name, function->span, env->arena);
  CodeList steps = {0};
  VEC_EACH (text, assumptions) {
    Env *scope = env_new(env);
    scope->source = unit_expression(env->lowerer->unit, *text);
    const Node *node = scope->source ? unit_parse(env->lowerer->unit, scope->source) : NULL;
    if (!node || node->broken || !names_only_known(scope)) continue;
    emit(env, &steps, step_assume(env->arena, span_of(scope, node), lower_condition(scope, node), *text));
  }
  return code_after(env, steps, NULL);
}

typedef struct {
  KernelDefinition definition;
  Lowerer *lowerer;
  const Declaration *declaration;
  uint32_t name; // its token
} Kernel;

static bool defines(const Callable *callable, const Kernel *kernel) {
  return callable->is_kernel && !callable->node->broken && callable->node->first <= kernel->name &&
         callable->node->end > kernel->name;
}

static void add_named_instances(Kernel *kernel) {
  KernelDefinition *definition = &kernel->definition;
  StringList asked = asked_instances(kernel->lowerer, definition->name, definition->span);
  CallableList defined =
      asked.count ? defined_callables(kernel->lowerer, kernel->declaration, NULL) : (CallableList){0};
  VEC_EACH (callable, defined) {
    InstanceList instances =
        defines(*callable, kernel) ? named_instances(*callable, asked, definition->span) : (InstanceList){0};
    VEC_EACH (instance, instances) VEC_PUSH(kernel->lowerer->arena, definition->named, instance_function(*instance));
  }
}

static Function *instantiate(KernelDefinition *definition, Problem *problem) {
  const Kernel *kernel = definition->context;
  Lowerer *lowerer = kernel->lowerer;
  const Node *node = unit_parse(lowerer->unit, kernel->declaration);
  if (!node) return NULL; // the unit has the problem
  *problem = (Problem){definition->span, "the kernel's declaration is not understood"};
  if (node->broken)
    *problem = (Problem){broken_span(declaration_env(lowerer, kernel->declaration), node), "the syntax is broken here"};
  StringList guesses = {0};
  CallableList defined = defined_callables(lowerer, kernel->declaration, &guesses);
  VEC_EACH (item, defined) {
    Callable *callable = *item;
    if (!defines(callable, kernel)) continue;
    Instance *instance = callable->template ? guess_instance(callable) : instance_of(callable, NULL);
    *problem = (Problem){definition->span, "nothing launches this template, and no guess at its arguments fits"};
    if (!instance) continue;
    Function *function = instance_function(instance);
    VEC_EACH (guess, guesses) function_assume(lowerer->arena, function, ASSUMES_TEMPLATE, *guess);
    return function;
  }
  if (lowerer->steps >= LOWERING_MAX_STEPS) *problem = (Problem){definition->span, lowering_limit(lowerer)};
  return NULL;
}

// The token that names the function whose specifiers start at `first`; 0 if it has no body.
static uint32_t defined_name(const Declaration *declaration, uint32_t first) {
  uint32_t name = 0;
  int angles = 0, parentheses = 0;
  for (uint32_t i = first; i + 1 < declaration->token_count; i++) {
    const Token *token = &declaration->tokens[i];
    int sign = token->kind == TOKEN_PUNCTUATION ? token->text[0] : 0;
    if (sign == ';' || (sign == '{' && parentheses == 0)) return sign == '{' ? name : 0;
    if (token->kind == TOKEN_NAME && angles == 0 && parentheses == 0) name = i;
    if (parentheses == 0 && (sign == '<' || sign == '>')) angles += (sign == '<' ? 1 : -1) * (int)strlen(token->text);
    // After the parameters, no word is the name.
    if (sign == '(' && angles == 0) angles = INT16_MAX;
    parentheses += (sign == '(') - (sign == ')');
  }
  return name;
}

static void add_kernel(Lowerer *lowerer, const Declaration *declaration, uint32_t name) {
  const Token *token = &declaration->tokens[name];
  Kernel *kernel = ARENA_NEW(lowerer->arena, Kernel);
  *kernel = (Kernel){{token->text, token->span, instantiate, .context = kernel}, lowerer, declaration, name};
  if (declaration->is_template) add_named_instances(kernel);
  VEC_PUSH(lowerer->arena, lowerer->program->kernels, &kernel->definition);
}

// This reads only tokens, so that a kernel which nobody wants is never parsed. A class may hold several.
void find_kernels(Lowerer *lowerer) {
  VEC_EACH (item, lowerer->unit->declarations) {
    const Declaration *declaration = *item;
    uint32_t last = 0;
    if (!declaration->is_kernel || !declaration->has_body || declaration->built_in) continue;
    VEC_EACH (attribute, declaration->attributes) {
      uint32_t name = attribute->kind == ATTRIBUTE_KERNEL ? defined_name(declaration, attribute->before) : 0;
      if (name > last) add_kernel(lowerer, declaration, last = name);
    }
  }
}
