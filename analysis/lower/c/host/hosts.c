// Which host functions reach a launch is settled on tokens alone, by name, so that the rest are never parsed.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/library.h"
#include "analysis/lower/c/syntax.h"

enum { MAX_CALLER_LEVELS = 10 };

static bool mentions(const Map *names, const Declaration *declaration, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++) {
    const Token *token = &declaration->tokens[i];
    if (token->kind == TOKEN_NAME && map_get(names, map_key(token->text))) return true;
  }
  return false;
}

static bool holds_launch(const Declaration *declaration, uint32_t first, uint32_t end) {
  const Token *tokens = declaration->tokens;
  for (uint32_t i = first; declaration->has_launch && i + 1 < end; i++) {
    if (tokens[i].text[0] == '<' && tokens[i + 1].text[0] == '<') return true;
  }
  return false;
}

static bool is_of_library(const Lowerer *lowerer, const Declaration *declaration) {
  return is_vendored(declaration->scope) && declaration->tokens[0].span.file != lowerer->unit->files.items[0];
}

// A foreign unit's own launches are left to its own run. A library does not mean the user's function by `gemm`.
static bool leads_to_launch(const Lowerer *lowerer, const Declaration *declaration, uint32_t first, uint32_t end) {
  if (declaration->built_in) return false;
  const Map *names = &lowerer->launching_names[is_of_library(lowerer, declaration)];
  return (!lowerer->home && holds_launch(declaration, first, end)) ||
         (names->count && mentions(names, declaration, first, end));
}

bool reaches_launch(const Env *env, const Node *node) {
  return leads_to_launch(env->lowerer, env->source, node->first, node->end);
}

static void add_name(Lowerer *lowerer, const char *name, bool is_in_library) {
  name = unit_intern(lowerer->unit, name);
  for (int for_library = 0; for_library <= is_in_library && unit_uses(name); for_library++) {
    Map *names = &lowerer->launching_names[for_library];
    if (!map_get(names, map_key(name))) lowerer->launching_hash += hash_mix((uint64_t)for_library, map_key(name));
    map_put(lowerer->arena, names, map_key(name), name);
  }
}

static bool is_listed(CallableList list, const Callable *callable) {
  VEC_EACH (item, list) {
    if (*item == callable) return true;
  }
  return false;
}

bool is_device_function(const Declaration *declaration) {
  uint32_t body = 0;
  while (body < declaration->token_count && declaration->tokens[body].text[0] != '{') body++;
  bool is_device = false;
  VEC_EACH (attribute, declaration->attributes) {
    if (attribute->before >= body) break;
    if (attribute->kind == ATTRIBUTE_HOST) return false;
    is_device |= attribute->kind == ATTRIBUTE_KERNEL || attribute->kind == ATTRIBUTE_DEVICE;
  }
  return is_device;
}

uint32_t function_end(const Declaration *declaration, uint32_t at) {
  for (int depth = 0; at < declaration->token_count; at++) {
    int sign = declaration->tokens[at].kind == TOKEN_PUNCTUATION ? declaration->tokens[at].text[0] : 0;
    depth += (sign == '{') - (sign == '}');
    if (depth <= 0 && (sign == '}' || sign == ';')) return at + 1;
  }
  return at;
}

// The declarations that may lead to a launch. Device code is most of a unit, and counts only if some of it launches.
static DeclarationList possible_callers(Lowerer *lowerer) {
  DeclarationList all = {0}, on_host = {0};
  bool device_launches = false;
  VEC_EACH (item, lowerer->unit->declarations) {
    if (!(*item)->has_body || (*item)->built_in) continue;
    VEC_PUSH(lowerer->arena, all, *item);
    if (is_device_function(*item))
      device_launches |= (*item)->has_launch;
    else
      VEC_PUSH(lowerer->arena, on_host, *item);
  }
  return device_launches ? all : on_host;
}

typedef struct {
  Lowerer *lowerer;
  DeclarationList candidates;
  Map done;
  CallableList found;
  DeclarationList classes; // templates whose methods lead to a launch
  uint32_t library_names;  // how many the library's declarations have been searched for, plus one
} Callers;

// Adds its functions that lead to a launch, and their names. A class template counts as one, under its own name.
static void add_caller(Callers *callers, const Declaration *declaration, StringList *names) {
  Lowerer *lowerer = callers->lowerer;
  // A library's templates are run only if the user's code calls them, so they need not be parsed.
  bool is_only_named = declaration->is_template && is_of_library(lowerer, declaration);
  CallableList defined = is_only_named ? (CallableList){0} : defined_callables(lowerer, declaration, NULL);
  if (defined.count <= 1) map_put(lowerer->arena, &callers->done, map_key(declaration), declaration);
  if (defined.count == 0) {
    VEC_PUSH(lowerer->arena, callers->classes, declaration);
    VEC_EACH (name, declaration->names) VEC_PUSH(lowerer->arena, *names, *name);
  }
  VEC_EACH (callable, defined) {
    if ((*callable)->is_kernel || !reaches_launch((*callable)->env, (*callable)->body)) continue;
    if (defined.count > 1 && is_listed(callers->found, *callable)) continue;
    VEC_PUSH(lowerer->arena, callers->found, *callable);
    VEC_PUSH(lowerer->arena, *names, (*callable)->name);
  }
}

// Adds the functions that name what is known to launch. False if there are no more.
static bool add_callers(Callers *callers) {
  Lowerer *lowerer = callers->lowerer;
  StringList names[2] = {{0}};
  bool searches_library = callers->library_names <= lowerer->launching_names[true].count;
  callers->library_names = lowerer->launching_names[true].count + 1;
  VEC_EACH (item, callers->candidates) {
    const Declaration *declaration = *item;
    bool is_in_library = is_of_library(lowerer, declaration);
    if ((is_in_library && !searches_library) || map_get(&callers->done, map_key(declaration))) continue;
    if (leads_to_launch(lowerer, declaration, 0, declaration->token_count))
      add_caller(callers, declaration, &names[is_in_library]);
  }
  VEC_EACH (name, names[false]) add_name(lowerer, *name, false);
  VEC_EACH (name, names[true]) add_name(lowerer, *name, true);
  return names[false].count || names[true].count;
}

typedef struct {
  Lowerer *lowerer;
  CallableList all;
  DeclarationList classes; // templates whose methods lead to a launch
  Map by_name, visited;
  CallableList callees_first;
} Ordering;

static void visit(Ordering *ordering, Callable *callable) {
  Arena *arena = ordering->lowerer->arena;
  if (map_get(&ordering->visited, map_key(callable))) return;
  map_put(arena, &ordering->visited, map_key(callable), callable);
  bool goes_deeper = lowering_enter(ordering->lowerer);
  for (uint32_t i = callable->body->first; goes_deeper && i < callable->body->end; i++) {
    const CallableList *callees = map_get(&ordering->by_name, map_key(callable->env->source->tokens[i].text));
    for (uint32_t k = 0; callees && k < callees->count; k++) visit(ordering, callees->items[k]);
  }
  if (goes_deeper) lowering_leave(ordering->lowerer);
  VEC_PUSH(arena, ordering->callees_first, callable);
}

static Ordering order_by_calls(Lowerer *lowerer, CallableList all) {
  Ordering ordering = {.lowerer = lowerer, .all = all};
  VEC_EACH (callable, all) {
    CallableList *same = map_get(&ordering.by_name, map_key((*callable)->name));
    if (!same)
      map_put(lowerer->arena, &ordering.by_name, map_key((*callable)->name),
              same = ARENA_NEW(lowerer->arena, CallableList));
    VEC_PUSH(lowerer->arena, *same, *callable);
  }
  for (uint32_t i = all.count; i-- > 0;) visit(&ordering, all.items[i]);
  return ordering;
}

static bool is_named_by_function(const Ordering *ordering, const char *name) {
  Map names = {0};
  map_put(ordering->lowerer->arena, &names, map_key(name), name);
  VEC_EACH (item, ordering->all) {
    const Callable *caller = *item;
    if (caller->name != name && mentions(&names, caller->env->source, caller->body->first, caller->body->end))
      return true;
  }
  return false;
}

// By a function, or by a class template that a function uses.
static bool is_called(const Ordering *ordering, const Callable *callee) {
  Map name = {0};
  map_put(ordering->lowerer->arena, &name, map_key(callee->name), callee);
  VEC_EACH (item, ordering->classes) {
    const Declaration *user = *item;
    if (user->names.count && mentions(&name, user, 0, user->token_count) &&
        is_named_by_function(ordering, user->names.items[0]))
      return true;
  }
  return is_named_by_function(ordering, callee->name);
}

static void add_root(Lowerer *lowerer, Function *function) {
  function->reaches_launch = true;
  VEC_PUSH(lowerer->arena, lowerer->program->hosts, function);
  // Lowering it shows which launching functions it hands out as pointers.
  function_body(function);
}

// An included template that this unit does not call is left to the units that do.
static void add_host(Lowerer *lowerer, const Ordering *ordering, Callable *callable) {
  InstanceList instances = {0};
  bool is_own = callable->env->source->name_span.file == lowerer->unit->files.items[0];
  if (!is_own && is_vendored(callable->env->source->scope)) return;
  if (callable->template)
    instances = explicit_instances(callable);
  else
    VEC_PUSH(lowerer->arena, instances, instance_of(callable, NULL));
  Span name = span_of(callable->env, declarator_name(callable->env, callable->declarator));
  InstanceList named = named_instances(
      callable, callable->template ? asked_instances(lowerer, callable->name, name) : (StringList){0}, name);
  VEC_EACH (instance, named) VEC_PUSH(lowerer->arena, instances, *instance);
  if (instances.count == 0 && is_own && !lowerer->home && !is_called(ordering, callable))
    VEC_PUSH(lowerer->arena, instances, guess_instance(callable));
  VEC_EACH (instance, instances) {
    if (*instance) add_root(lowerer, instance_function(*instance));
  }
}

static DeclarationList declarations_of(Lowerer *lowerer, CallableList functions, DeclarationList classes) {
  VEC_DETACH(lowerer->arena, classes);
  VEC_EACH (function, functions) VEC_PUSH(lowerer->arena, classes, (*function)->env->source);
  return classes;
}

void find_hosts(Lowerer *lowerer, StringList through) {
  static const char *const launchers[] = {"cudaLaunchKernel",    "cudaLaunchKernelEx",
                                          "cudaLaunchKernelExC", "cudaLaunchCooperativeKernel",
                                          "hipLaunchKernel",     "hipLaunchCooperativeKernel"};
  for (size_t i = 0; i < COUNT_OF(launchers) && through.count == 0; i++) add_name(lowerer, launchers[i], true);
  VEC_EACH (name, through) add_name(lowerer, *name, true);
  Callers callers = {.lowerer = lowerer, .candidates = possible_callers(lowerer)};
  for (int level = 0; level < MAX_CALLER_LEVELS && add_callers(&callers); level++) continue;
  if (!lowerer->device_pass && needs_host_pass(lowerer, declarations_of(lowerer, callers.found, callers.classes))) {
    Lowerer *host = load_host_pass(lowerer);
    find_hosts(host, through);
    lowerer->program->hosts = host->program->hosts;
    return;
  }
  Ordering ordering = order_by_calls(lowerer, callers.found);
  ordering.classes = callers.classes;
  for (uint32_t i = ordering.callees_first.count; i-- > 0;)
    add_host(lowerer, &ordering, ordering.callees_first.items[i]);
  for (uint32_t i = 0; i < lowerer->pointed_hosts.count; i++) add_root(lowerer, lowerer->pointed_hosts.items[i]);
}
