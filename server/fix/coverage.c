// The analysis sees one build. Another differs only through an #if, so this follows the text backwards from the
// subscripts and the tests around them, through variables, macros, functions, callers and launches, and objects to any
// branch of an #if on the way. It goes by names alone, which errs towards objecting.
#include "server/fix/coverage.h"

#include "server/base/path.h"
#include "server/base/strings.h"

typedef struct {
  const Token *name;
  const WrittenDefinition *function; // in which it is used, or NULL
} Dependency;

typedef struct {
  const Original *base;
  Written *written;
  const Branch *own; // the array's: a build without that has no array either
  const Target *target;
  VEC(Dependency) names;
  WrittenDefinitions callers; // the functions and macros through which a kernel reaches a use
  Map seen;
  const char *gap;
} Walk;

// Pairs of pointers mark what has been done. A function with the walk itself marks it as one of the callers.
static bool was_seen(const Walk *walk, const void *first, const void *second) {
  return map_get(&walk->seen, hash_mix(map_key(first), map_key(second)));
}

static bool is_new(Walk *walk, const void *first, const void *second) {
  if (was_seen(walk, first, second)) return false;
  map_put(walk->base->arena, &walk->seen, hash_mix(map_key(first), map_key(second)), walk);
  return true;
}

static void object(Walk *walk, Span place, const char *what) {
  if (!walk->gap) walk->gap = on_line(walk->base, place, what);
}

static void check_branch(Walk *walk, const Branch *branch, const char *name) {
  const Branch *common = walk->own;
  while (common && common != branch) common = common->outer;
  if (common != branch)
    object(
        walk, branch->directive,
        arena_printf(walk->base->arena, "has an #if that bears on %s, so another build may index it otherwise", name));
}

static void add_names(Walk *walk, TokenRange range, const WrittenDefinition *function) {
  for (const Token *token = range.first; token < range.end; token++) {
    const WrittenDefinition *scope = token_is_free_name(token) ? function : NULL;
    if (token_is_identifier(token) && is_new(walk, token->text, scope))
      VEC_PUSH(walk->base->arena, walk->names, (Dependency){token, scope});
  }
}

static void add_call(Walk *walk, Occurrence call) {
  bool in_macro = call.holder->style == DEFINITION_MACRO;
  check_branch(walk, in_macro ? call.holder->branch : written_branch(walk->written, call.token), call.token->text);
  add_names(walk, tokens_to_end_of_statement(call.token + 1), in_macro ? NULL : call.holder);
}

// A function may take its argument by reference, and a macro may do anything with it.
static bool may_write_argument(Walk *walk, const Token *callee) {
  WrittenDefinitions definitions = written_definitions(walk->written, callee->text);
  VEC_EACH (each, definitions) {
    if ((*each)->style == DEFINITION_MACRO) return true;
    for (const Token *token = (*each)->parameters.first; token < (*each)->parameters.end; token++) {
      if (token->word == '&' || token->word == WORD_AND) return true;
    }
  }
  return false;
}

static void add_callee(Walk *walk, const Token *first, const Token *after, const WrittenDefinition *function) {
  bool is_argument = (first[-1].word == '(' || first[-1].word == ',') && (after->word == ')' || after->word == ',');
  const Token *opener = is_argument ? token_opener(first) : NULL, *callee = token_callee(opener);
  if (callee && callee != function->name && token_closer(opener) &&
      (first->word == '&' || may_write_argument(walk, callee)))
    add_names(walk, (TokenRange){callee, token_closer(opener)}, function);
}

static const Token *after_selectors(const Token *name) {
  const Token *token = name + 1;
  while (token->word == '[' ? token_closer(token) != NULL : token->word == '.' && token[1].word != WORD_END)
    token = token->word == '[' ? token_closer(token) + 1 : token + 2;
  return token;
}

// What a function is given comes from its callers.
static void follow_parameters(Walk *walk, const WrittenDefinition *function) {
  if (!is_new(walk, function, function)) return;
  OccurrenceList calls = written_occurrences(walk->written, function->name->text);
  VEC_EACH (call, calls) {
    if (call->holder) add_call(walk, *call);
  }
}

static void follow_local(Walk *walk, Dependency dependency) {
  const WrittenDefinition *function = dependency.function;
  bool is_host = !was_seen(walk, function, walk);
  for (const Token *token = function->parameters.first; token < function->body.end; token++) {
    if (token->text != dependency.name->text || !token_is_free_name(token)) continue;
    // What a host's pointer leads to is data, which no proof trusts.
    if (is_host && token[-1].word == '*' && (token < function->parameters.end || word_is_primitive(token[-2].word)))
      return;
    check_branch(walk, written_branch(walk->written, token), token->text);
    if (token < function->parameters.end && strchr(",)=", *token[1].text)) follow_parameters(walk, function);
    const Token *next = after_selectors(token);
    bool is_declared = token[-1].kind == TOKEN_NAME && (next->word == '(' || next->word == '{' || next->word == ':');
    if (is_declared || next->word == '=' || word_in(next->word, WORD_ADD_TO, WORD_SHIFT_RIGHT_BY))
      add_names(walk, tokens_to_end_of_statement(token), function);
    add_callee(walk, token - (token[-1].word == '&'), next, function);
  }
}

// A compiler sets these for each chip. Only AMD's warps differ in width.
static bool differs_by_chip(const Walk *walk, const char *name) {
  return target_defines(walk->target, name) || (!walk->target->version && string_equal(name, "warpSize"));
}

static void follow_global(Walk *walk, const Token *use) {
  const char *name = use->text;
  if (differs_by_chip(walk, name))
    object(walk, use->span, arena_printf(walk->base->arena, "has %s, which differs by chip", name));
  WrittenDefinitions definitions = written_definitions(walk->written, name);
  VEC_EACH (each, definitions) {
    const WrittenDefinition *definition = *each;
    TokenRange body = definition->body;
    const Branch *inclusion = written_inclusion(walk->written, definition->name->span.file);
    check_branch(walk, definition->branch, name);
    if (inclusion != written_inclusion(walk->written, walk->base->file)) check_branch(walk, inclusion, name);
    if (definition->name[-1].word == WORD_OVERRIDE)
      object(walk, definition->name->span, arena_printf(walk->base->arena, "lets a pipeline override %s", name));
    for (const Token *token = body.first; definition->style != DEFINITION_MACRO && token < body.end; token++)
      check_branch(walk, written_branch(walk->written, token), name);
    add_names(walk, body, NULL);
  }
}

static bool is_control(const Token *token) {
  return word_in(token->word, WORD_IF, WORD_GOTO) || token_is(token, "loop");
}

// The tests of a function decide which threads reach a use, and its attributes how many there are.
static void follow_control(Walk *walk, const WrittenDefinition *function) {
  for (const Token *token = function->name; token->word != WORD_END && token->word != '}' && token->word != ';';
       token--) {
    if (token_is(token, "workgroup_size") || token_is(token, "reqd_work_group_size"))
      add_names(walk, tokens_to_end_of_statement(token + 2), NULL);
  }
  for (const Token *token = function->body.first; token < function->body.end; token++) {
    if (!is_control(token)) continue;
    check_branch(walk, written_branch(walk->written, token),
                 arena_printf(walk->base->arena, "the flow of %s", function->name->text));
    if (token->word != WORD_IF && token->word != WORD_FOR && token->word != WORD_WHILE && token->word != WORD_SWITCH)
      continue;
    const Token *first = token + 1 + (token[1].word == WORD_CONSTEXPR), *end = first;
    bool has_brackets = first->word == '(' && walk->base->language->arrays != ARRAYS_IN_TYPE;
    while (!has_brackets && end < function->body.end && end->word != '{') end++;
    add_names(walk, has_brackets ? tokens_to_end_of_statement(first + 1) : (TokenRange){first, end}, function);
  }
}

static void add_caller(Walk *walk, const WrittenDefinition *caller) {
  if (is_new(walk, caller, walk)) VEC_PUSH(walk->base->arena, walk->callers, caller);
}

static bool defines_its_own(const Walk *walk, const char *path, const char *name) {
  Workspace *workspace = walk->base->request.workspace;
  StringList reached = workspace_reachable(workspace, walk->base->arena, path);
  VEC_EACH (each, reached) {
    if (!map_find(&walk->base->read_files, *each) &&
        outline_defines(workspace_outline(workspace, *each), name, DEFINES_ANYTHING))
      return true;
  }
  return false;
}

// A file that is excluded, or that nothing led the analysis to, may launch a kernel or call a function all the same.
static void check_unread_users(Walk *walk, const char *name, unsigned traits) {
  const Original *base = walk->base;
  Workspace *workspace = base->request.workspace;
  StringList paths = {0};
  workspace_find_mentions(workspace, name, base->file->dialect, base->arena, &paths);
  VEC_EACH (path, paths) {
    bool may_use = base->language->joins_files ? file_type(*path).language == base->language
                                               : (workspace_outline(workspace, *path)->traits & traits) != 0;
    if (!walk->gap && may_use && !map_find(&base->read_files, *path) && !defines_its_own(walk, *path, name))
      walk->gap = arena_printf(base->arena, "%s uses %s, and was not analysed with it", path_name(*path), name);
  }
}

static void check_kernel(Walk *walk, const CheckedKernel *kernel) {
  const char *gap = kernel->status == STATUS_NOT_ANALYSED ? "is only partly analysed" : NULL;
  for (uint32_t i = 0; i < kernel->count; i++) {
    const KernelReport *instance = kernel->items[i];
    if (!instance->launch_span.file && !string_equal(instance->instance, instance->name))
      gap = "has no launch to give its template arguments";
    if (instance->has_skipped_launches) gap = "has launches that were not analysed";
    if (!instance->complete) gap = "is only partly analysed";
  }
  if (gap && !walk->gap) walk->gap = arena_printf(walk->base->arena, "%s %s", kernel->name, gap);
}

// The walk ends at a kernel's launches. Anything else must have a caller, or it is an entry that was not analysed.
static void follow_callers(Walk *walk, const WrittenDefinition *callee, bool is_launch) {
  const char *name = callee->name->text;
  const CheckedKernel *kernel = map_get(&walk->base->kernels_by_place, span_hash(callee->name->span));
  if (kernel) check_kernel(walk, kernel);
  if (callee->style == DEFINITION_FUNCTION) follow_control(walk, callee);
  check_unread_users(walk, name, kernel ? TRAIT_LAUNCH : TRAIT_GPU | TRAIT_DEVICE);
  bool is_called = false;
  OccurrenceList occurrences = written_occurrences(walk->written, name);
  VEC_EACH (each, occurrences) {
    if (!each->holder) continue;
    is_called = true;
    add_call(walk, *each);
    if (!kernel && !is_launch)
      add_caller(walk, each->holder);
    else if (each->holder->style == DEFINITION_MACRO && is_new(walk, each->holder, walk))
      follow_callers(walk, each->holder, true);
  }
  if (!kernel && !is_called && callee->style == DEFINITION_FUNCTION)
    object(walk, callee->name->span,
           arena_printf(walk->base->arena, "reaches it from %s, which was not analysed", name));
}

static void add_mention(Walk *walk, const Mention *mention) {
  const WrittenDefinition *function = written_function(walk->written, mention->name);
  check_branch(walk, written_branch(walk->written, mention->name), mention->name->text);
  VEC_EACH (subscript, mention->subscripts) {
    for (const Token *token = subscript->first; token < subscript->end; token++)
      check_branch(walk, written_branch(walk->written, token), mention->name->text);
    add_names(walk, *subscript, function);
  }
  if (!function) return;
  add_callee(walk, mention->name, after_selectors(mention->name), function);
  add_caller(walk, function);
}

const char *coverage_gap(const Original *base, const SharedArray *array) {
  const Token *name = array->declarator.name;
  Walk walk = {.base = base, .written = array->written, .own = written_branch(array->written, name)};
  walk.target = array->reaches.items->kernel->items[0]->target;
  VEC_EACH (reach, array->reaches) {
    if (is_new(&walk, reach->kernel, &walk)) check_kernel(&walk, reach->kernel);
  }
  if (!written_function(walk.written, name)) check_unread_users(&walk, name->text, TRAIT_GPU);
  add_mention(&walk, &array->declarator);
  VEC_EACH (use, array->uses) add_mention(&walk, use);
  VEC_EACH (statement, array->pointer_code) {
    for (const Token *token = statement->first; token < statement->end; token++)
      check_branch(&walk, written_branch(walk.written, token), name->text);
    add_names(&walk, *statement, written_function(walk.written, statement->first));
  }
  for (uint32_t i = 0; i < walk.callers.count && !walk.gap; i++) follow_callers(&walk, walk.callers.items[i], false);
  for (uint32_t i = 0; i < walk.names.count && !walk.gap; i++) {
    Dependency dependency = walk.names.items[i];
    if (dependency.function) follow_local(&walk, dependency);
    if (is_new(&walk, dependency.name->text, &walk)) follow_global(&walk, dependency.name);
  }
  return walk.gap;
}
