// Arguments for a template that nothing instantiates. A value stays a symbol unless the code needs a number, and a type
// is the first of a few usual ones under which the most is understood.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

#include <string.h>
#include <strings.h>

enum { MAX_MACRO_TYPES = 16, MAX_ATTEMPTS = 32, MAX_INSPECTED_NODES = 200000, MAX_INSPECTED_DEPTH = 2000 };
// Each attempt at a dispatcher instantiates all its kernels, and must leave room for those that the file launches.
enum { MAX_SEARCH_BYTES = 16 << 20, MAX_ATTEMPT_BYTES = 48 << 20 };

// By variant. The types are followed by pointers to them, for iterators.
static const Scalar usual_types[GUESS_VARIANTS][2] = {
    {SCALAR_F32, SCALAR_I32}, {SCALAR_F64, SCALAR_I64}, {SCALAR_I16, SCALAR_U32}};
static const int64_t usual_numbers[GUESS_VARIANTS][8] = {
    {4, 32, 1, 128, 8, 2, 256, 0}, {8, 64, 2, 256, 16, 4, 512, 0}, {1, 256, 2, 64, 4, 8, 32, 0}};

static const Type *parameter_type(Template *template, const TemplateParameter *parameter) {
  Env *env = pattern_env(template);
  const Type *type =
      apply_declarator(env, specified_type(env, parameter->node), field_of(parameter->node, "declarator"));
  return type->is_dependent || type->kind == TYPE_UNKNOWN ? type_scalar(env, SCALAR_I32) : type->plain;
}

static bool has_word(const char *name, const char *const *words) {
  for (; name && *words; words++) {
    for (const char *at = name; *at; at++) {
      if (strncasecmp(at, *words, strlen(*words)) == 0) return true;
    }
  }
  return false;
}

// A count of threads is tried as a warp's first, and anything else as a vector's width.
static int64_t usual_number(uint32_t variant, const char *name, uint32_t index) {
  bool counts_threads = has_word(name, (const char *[]){"block", "thread", "tile", "warp", NULL});
  return usual_numbers[variant][counts_threads && index < 2 ? 1 - index : index];
}

static bool names_an_index(const char *name) {
  return has_word(name, (const char *[]){"idx", "index", "size", "offset", "dim", NULL});
}

static Entity *unknown_for(Env *env, const TemplateParameter *parameter) {
  return entity_new(env, ENTITY_TYPE, type_unknown(env, parameter->name ? parameter->name : "?"), NULL);
}

// Of those that the file knows, for code whose traits are defined for nothing wider. NULL when they run out.
static const Type *narrow_type(Env *env, uint32_t variant, uint32_t index) {
  static const char *const names[][2] = {{"__half", "__nv_bfloat16"}, {"__nv_fp8_e4m3", "__nv_fp8_e5m2"}};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const Entity *found = lookup_name(env->lowerer->global, intern(env, names[i][variant % 2]));
    if (found && found->kind == ENTITY_TYPE && index-- == 0) return found->type;
  }
  return NULL;
}

// Choice 0 of a value is its symbol. NULL when the choices run out.
static Entity *choice_for(Template *template, const TemplateParameter *parameter, uint32_t choice) {
  Env *env = template->env;
  uint32_t variant = env->lowerer->options->variant;
  if (parameter->kind == ENTITY_TEMPLATE) return choice ? NULL : unknown_for(env, parameter);
  if (parameter->kind == ENTITY_TYPE) {
    const Type *type =
        type_scalar(env, usual_types[variant][(choice + names_an_index(parameter->name)) % COUNT_OF(*usual_types)]);
    // Libraries are written for halves, and often not for shorts.
    if (type->scalar == SCALAR_I16 && narrow_type(env, 0, 0)) type = narrow_type(env, 0, 0);
    if (choice >= COUNT_OF(*usual_types)) type = type_pointer(env, type);
    if (choice >= 2 * COUNT_OF(*usual_types)) type = narrow_type(env, variant, choice - 2 * COUNT_OF(*usual_types));
    return type ? entity_new(env, ENTITY_TYPE, type, NULL) : NULL;
  }
  const Type *type = parameter_type(template, parameter);
  if (choice == 0)
    return entity_new(env, ENTITY_CONSTANT, type,
                      step_symbol(env->arena, SYMBOL_MACRO, type->scalar, parameter->name ? parameter->name : "?"));
  bool counts_up = type->scalar == SCALAR_BOOL || type->kind == TYPE_ENUM;
  if (!type_is_integer(type) || choice > (type->scalar == SCALAR_BOOL ? 2 : counts_up ? 4 : COUNT_OF(*usual_numbers)))
    return NULL;
  return entity_new(
      env, ENTITY_CONSTANT, type,
      code_integer(env->arena, type->scalar,
                   counts_up ? (choice - 1) ^ (variant & 1) : usual_number(variant, parameter->name, choice - 1)));
}

static bool needs_guess(const TemplateParameter *parameter) {
  return !parameter->default_argument && !parameter->is_pack;
}

static void list_guess(Env *env, const TemplateParameter *parameter, const Entity *guess, StringList *guesses) {
  bool is_symbol = guess->kind == ENTITY_CONSTANT && guess->code->kind == CODE_SYMBOL;
  if (is_symbol || !parameter->name) return;
  const char *text =
      guess->kind == ENTITY_TYPE ? type_text(env->arena, guess->type) : symbolic_text(env->arena, guess->code);
  string_list_add(env->arena, guesses, arena_printf(env->arena, "%s is %s (no launch says)", parameter->name, text));
}

void guess_bindings(Template *template, Entity **bindings, StringList *guesses) {
  for (uint32_t i = 0; i < template->parameters.count; i++) {
    const TemplateParameter *parameter = &template->parameters.items[i];
    bool is_unknown = bindings[i] && bindings[i]->kind == ENTITY_TYPE && bindings[i]->type->kind == TYPE_UNKNOWN &&
                      parameter->kind == ENTITY_TYPE;
    if (!is_unknown && (bindings[i] || !needs_guess(parameter))) continue;
    bindings[i] = choice_for(template, parameter, 0);
    list_guess(template->env, parameter, bindings[i], guesses);
  }
}

typedef struct {
  Arena *arena;
  Map seen;
  Env *env; // of an attempt; NULL if the kernels are only to be told their guesses
  size_t bytes_before;

  uint32_t nodes, depth, faults;
  StringList guesses;  // to add to the kernels that are met
  bool guesses_number; // which may have shaped the launch even of a kernel that is no template
} Inspection;

// Lowers all that the code calls, and counts what is not understood.
static void inspect(Inspection *inspection, const Code *code) {
  if (!code || inspection->nodes++ > MAX_INSPECTED_NODES || inspection->depth > MAX_INSPECTED_DEPTH) return;
  inspection->depth++;
  inspection->faults += code->kind == CODE_OPAQUE;
  // Only a number says how many bytes an object has.
  if (inspection->env && (code->kind == CODE_COPY || code->kind == CODE_FILL || code->kind == CODE_READ) &&
      !code->queue)
    require_number(inspection->env, code->operands[code->operand_count - 1], &(int64_t){0});
  if (code->kind == CODE_FUNCTION && !code->function->is_library &&
      !map_get(&inspection->seen, map_key(code->function))) {
    map_put(inspection->arena, &inspection->seen, map_key(code->function), code);
    VEC_EACH (guess, inspection->guesses) {
      if (code->function->is_kernel && (inspection->guesses_number || code->function->instance != code->function->name))
        function_assume(inspection->arena, code->function, ASSUMES_TEMPLATE, *guess);
    }
    bool goes_on = inspection->env ? arena_size(inspection->arena) - inspection->bytes_before < MAX_ATTEMPT_BYTES
                                   : !code->function->is_kernel && !code->function->is_building_block;
    if (goes_on) inspect(inspection, function_body(code->function));
  }
  for (uint32_t i = 0; i < code->operand_count; i++) inspect(inspection, code->operands[i]);
  inspection->depth--;
}

typedef struct {
  Instance *instance;
  uint32_t faults;
  const char *needed_symbol;
} Attempt;

static Attempt attempt(Callable *callable, const uint32_t *choices) {
  Lowerer *lowerer = callable->env->lowerer;
  const Template *template = callable->template;
  Entity **bindings = ARENA_ARRAY(lowerer->arena, Entity *, template->parameters.count);
  for (uint32_t i = 0; i < template->parameters.count; i++) {
    if (needs_guess(&template->parameters.items[i]))
      bindings[i] = choice_for(callable->template, &template->parameters.items[i], choices[i]);
  }
  Feedback *feedback = lowerer->feedback;
  uint32_t failed_assertions = feedback->failed_assertions;
  feedback->needed_symbol = NULL;
  Instance *instance = instance_of(callable, bindings);
  if (!instance) return (Attempt){NULL, UINT32_MAX, feedback->needed_symbol};
  Inspection inspection = {.arena = lowerer->arena, .env = callable->env, .bytes_before = arena_size(lowerer->arena)};
  inspect(&inspection, instance_code(callable->env, instance));
  uint32_t faults =
      inspection.faults + feedback->failed_assertions - failed_assertions + (feedback->needed_symbol != NULL);
  return (Attempt){instance, faults, feedback->needed_symbol};
}

InstanceList explicit_instances(Callable *callable) {
  InstanceList instances = {0};
  Lowerer *lowerer = callable->env->lowerer;
  DeclarationList declarations = unit_find(lowerer->unit, callable->name);
  VEC_EACH (declaration, declarations) {
    Env *env = declaration_env(lowerer, *declaration);
    const Node *node = (*declaration)->has_body ? NULL : unit_parse(lowerer->unit, *declaration);
    if (!is_explicit_instantiation(env, node)) continue;
    const Node *declarator = field_of(node, "declarator");
    Entity functions = {.kind = ENTITY_FUNCTIONS, .functions = {&callable, 1, 0}};
    functions.items =
        template_arguments(env, field_of(last_name_part(env, declarator_name(env, declarator)), "arguments"));
    Instance *instance =
        instance_for_type(env, callable, &functions, apply_declarator(env, type_scalar(env, SCALAR_VOID), declarator));
    if (instance) VEC_PUSH(lowerer->arena, instances, instance);
  }
  return instances;
}

typedef struct {
  Callable *callable;
  uint32_t *choices; // by parameter
  Attempt best;
  uint32_t attempts;
  size_t bytes_before;
} Search;

static bool may_attempt(const Search *search) {
  bool has_room = arena_size(search->callable->env->arena) - search->bytes_before < MAX_SEARCH_BYTES;
  if (!has_room) spoil_reuse(search->callable->env->lowerer);
  return search->attempts < MAX_ATTEMPTS && has_room;
}

// Keeps the first choice that helps. A number that the code asked for is kept even if another is still missing.
static void vary(Search *search, uint32_t index) {
  Template *template = search->callable->template;
  const TemplateParameter *parameter = &template->parameters.items[index];
  bool is_needed = parameter->name && parameter->name == search->best.needed_symbol;
  uint32_t last = is_needed || parameter->kind != ENTITY_CONSTANT ? UINT32_MAX : 1, kept = 0;
  for (uint32_t choice = 1; choice <= last && may_attempt(search) && choice_for(template, parameter, choice);
       choice++) {
    search->attempts++;
    search->choices[index] = choice;
    Attempt other = attempt(search->callable, search->choices);
    bool is_progress = other.instance && is_needed && kept == 0 && other.faults <= search->best.faults;
    if (other.faults < search->best.faults || is_progress) search->best = other, kept = choice;
    if (kept && search->best.faults == (search->best.needed_symbol != NULL)) break;
  }
  search->choices[index] = kept;
}

// A search that ran out of room with a symbol still needed gets one more attempt, in which every value has a number.
static void number_the_rest(Search *search) {
  Template *template = search->callable->template;
  uint32_t count = template->parameters.count,
           *choices = arena_copy(template->env->arena, search->choices, count, sizeof *choices);
  for (uint32_t i = 0; i < count; i++) {
    const TemplateParameter *parameter = &template->parameters.items[i];
    if (!choices[i] && parameter->kind == ENTITY_CONSTANT && needs_guess(parameter) &&
        choice_for(template, parameter, 1))
      choices[i] = 1;
  }
  if (!memcmp(choices, search->choices, count * sizeof *choices)) return;
  Attempt other = attempt(search->callable, choices);
  if (other.faults >= search->best.faults) return;
  search->best = other;
  memcpy(search->choices, choices, count * sizeof *choices);
}

// Varies each parameter once, in order, except that one whose number is needed goes first.
static Attempt improve(Callable *callable, uint32_t *choices) {
  const TemplateParameter *parameters = callable->template->parameters.items;
  uint32_t count = callable->template->parameters.count;
  bool *was_varied = ARENA_ARRAY(callable->env->arena, bool, count);
  Search search = {.callable = callable, .choices = choices, .bytes_before = arena_size(callable->env->arena)};
  search.best = attempt(callable, choices);
  for (uint32_t round = 0; round < count && search.best.faults; round++) {
    uint32_t next = count;
    for (uint32_t i = 0; i < count; i++) {
      bool is_needed = parameters[i].name && parameters[i].name == search.best.needed_symbol;
      if (!was_varied[i] && (next == count || is_needed)) next = i;
    }
    was_varied[next] = true;
    if (needs_guess(&parameters[next])) vary(&search, next);
  }
  if (search.best.needed_symbol) number_the_rest(&search);
  return search.best;
}

// Where a signature names members of its type parameters, no usual type fits, but the rest can still be read.
static Instance *with_unknown_types(Callable *callable) {
  Template *template = callable->template;
  Entity **bindings = ARENA_ARRAY(callable->env->arena, Entity *, template->parameters.count);
  for (uint32_t i = 0; i < template->parameters.count; i++) {
    const TemplateParameter *parameter = &template->parameters.items[i];
    if (needs_guess(parameter))
      bindings[i] =
          parameter->kind == ENTITY_TYPE ? unknown_for(template->env, parameter) : choice_for(template, parameter, 0);
  }
  return instance_of(callable, bindings);
}

Instance *guess_instance(Callable *callable) {
  InstanceList given = explicit_instances(callable);
  if (given.count) return given.items[0];
  Env *env = callable->env;
  Template *template = callable->template;
  uint32_t *choices = ARENA_ARRAY(env->arena, uint32_t, template->parameters.count);
  Instance *instance = improve(callable, choices).instance;
  if (!instance && callable->is_kernel) return with_unknown_types(callable);
  Inspection inspection = {.arena = env->arena};
  for (uint32_t i = 0; i < template->parameters.count; i++) {
    const TemplateParameter *parameter = &template->parameters.items[i];
    inspection.guesses_number |= parameter->kind == ENTITY_CONSTANT && choices[i];
    if (needs_guess(parameter))
      list_guess(env, parameter, choice_for(template, parameter, choices[i]), &inspection.guesses);
  }
  if (instance && inspection.guesses.count) inspect(&inspection, instance_code(env, instance));
  return instance;
}

Entity *guess_class(Template *template, StringList *guesses) {
  Entity **bindings = ARENA_ARRAY(template->env->arena, Entity *, template->parameters.count);
  guess_bindings(template, bindings, guesses);
  if (!bind_parameters(template->env, template, bindings)) return NULL;
  return instantiate_template(template->env, template, spread_bindings(template->env, template, bindings));
}

static const Type *macro_type(const Env *env, const char *name) {
  return type_scalar(env,
                     names_an_index(name) || has_word(name, (const char *[]){"int", NULL}) ? SCALAR_I32 : SCALAR_F32);
}

const Type *guess_macro_type(Env *env, const char *name) {
  Lowerer *lowerer = env->lowerer;
  // A name such as real4 or FLOAT4 is a vector, whose layout is too much to guess.
  bool is_vector = strpbrk(name + strlen(name) - 1, "0123456789") &&
                   (name[0] >= 'a' || has_word(name, (const char *[]){"float", "real", "half", NULL}));
  if (is_vector || lowerer->macro_types.count >= MAX_MACRO_TYPES) return type_unknown(env, name);
  uint32_t count = lowerer->macro_types.count;
  string_list_add(env->arena, &lowerer->macro_types, name);
  if (lowerer->macro_types.count > count && lowerer->last_kernel) list_macro_types(lowerer->last_kernel);
  return macro_type(env, name);
}

static Map reached_names(Env *env) {
  Map names = {0};
  DeclarationList reached = {0};
  VEC_PUSH(env->arena, reached, env->source);
  for (uint32_t next = 0; next < reached.count; next++) {
    const Declaration *declaration = reached.items[next];
    for (uint32_t i = 0; i < declaration->token_count && !declaration->built_in; i++) {
      const char *name = declaration->tokens[i].text;
      if (declaration->tokens[i].kind != TOKEN_NAME || map_get(&names, map_key(name))) continue;
      map_put(env->arena, &names, map_key(name), name);
      DeclarationList found = unit_find(env->lowerer->unit, name);
      VEC_EACH (other, found) VEC_PUSH(env->arena, reached, *other);
    }
  }
  return names;
}

void list_macro_types(Instance *kernel) {
  Env *env = kernel->env;
  Map names = env->lowerer->macro_types.count ? reached_names(env) : (Map){0};
  VEC_EACH (name, env->lowerer->macro_types) {
    if (!map_get(&names, map_key(*name))) continue;
    const char *guess = arena_printf(env->arena, "%s is %s (nothing declares it)", *name, macro_type(env, *name)->name);
    function_assume(env->arena, kernel->function, ASSUMES_GUESS, guess);
  }
}
