#include "server/fix/array.h"

#include "server/base/strings.h"
#include "server/fix/helpers.h"

#include <stdlib.h>

// The search for the uses, which goes on into each helper that a flat array is passed to.
typedef struct {
  const Original *base;
  SharedArray *array;
  Span declaration;
  TokenList tokens;
  HelperList helpers;
  VEC(Passing) passings;
} Search;

static Mention read_mention(Arena *arena, const Token *name) {
  Mention mention = {.name = name};
  const Token *closer = NULL;
  for (const Token *opener = name + 1; opener->word == '[' && (closer = token_closer(opener)); opener = closer + 1) {
    if (closer == opener + 1) break;
    VEC_PUSH(arena, mention.subscripts, (TokenRange){opener + 1, closer});
  }
  return mention;
}

// In WGSL's `name : array<array<T, columns>, rows>;` each extent follows a comma, and the innermost comes first.
static Mention read_array_type(Arena *arena, const Token *name) {
  Mention mention = {.name = name}, none = mention;
  uint32_t rank = 0;
  for (const Token *type = name + 2; name[1].word == ':' && token_is(type, "array") && type[1].word == '<'; type += 2)
    rank++;
  for (uint32_t i = 0; i < rank; i++) VEC_PUSH(arena, mention.subscripts, (TokenRange){0});
  const Token *first = NULL;
  for (const Token *token = name; token->word != ';' && token->word != WORD_END; token++) {
    if (token->word == '(' && token_closer(token)) token = token_closer(token);
    if (token->word == ',' && (first || !rank)) return none;
    if (token->word == ',') first = token + 1;
    if (token->word != '>' || !first) continue;
    if (token == first) return none;
    mention.subscripts.items[--rank] = (TokenRange){first, token};
    first = NULL;
  }
  return rank ? none : mention;
}

static const char *on_line(const Original *base, Span span, const char *what) {
  if (!span_is_in(span, base->file->path)) return arena_printf(base->arena, "another file %s", what);
  return arena_printf(base->arena, "line %u %s", span_start(span).line, what);
}

static bool is_in_function(const Token *token) {
  while ((token = token_enclosing_brace(token))) {
    if (token[-1].word == ')' || token[-1].word == WORD_CONST) return true;
  }
  return false;
}

// The branches of an #if may each open a block that one brace closes.
static bool braces_balance(TokenList tokens) {
  int depth = 0;
  VEC_EACH (token, tokens) depth += (token->word == '{') - (token->word == '}');
  return depth == 0;
}

static bool is_address_taken(const Token *name) {
  const Token *before = name - 1;
  while (before->word == '(') before--;
  if (before->word == ')' || before->word == '>') return before[-1].word == '&'; // a cast to a reference
  if (before->word != '&') return false;
  return !token_is_identifier(before - 1) && before[-1].kind != TOKEN_NUMBER && before[-1].word != ']';
}

static bool is_analysed(const Original *base, const Token *name) {
  VEC_EACH (kernel, base->fast->kernels) {
    VEC_EACH (access, (*kernel)->accesses) {
      if (span_compare(access->span, name->span) == 0) return true;
    }
  }
  return false;
}

static const char *use_refusal(const Original *base, const SharedArray *array, const Mention *use) {
  const Token *before = use->name - 1;
  if (!use->subscripts.count || use->subscripts.count != array->declarator.subscripts.count)
    return "uses it without all its subscripts";
  if (is_address_taken(use->name)) return "takes an element's address";
  if (is_analysed(base, use->name)) return NULL;
  // With no access to show otherwise, a callee may take an element by reference, or this may be a declaration.
  bool is_argument =
      before->word == ',' || (before->word == '(' && strchr(",)", *VEC_LAST(use->subscripts).end[1].text));
  bool follows_type = before->kind == TOKEN_NAME && before->word != WORD_RETURN && before->word != WORD_ELSE;
  bool is_bound = before->word == '=' && before[-2].word == '&';
  return is_argument || follows_type || is_bound ? "uses it in a way that was not analysed" : NULL;
}

static const char *find_uses(Search *search, const Token *name, TokenRange scope);

static bool reaches_array(const Search *search, const Token *name) {
  VEC_EACH (kernel, search->base->fast->kernels) {
    VEC_EACH (access, (*kernel)->accesses) {
      if (span_compare(access->span, name->span) == 0 && span_compare(access->declaration, search->declaration) == 0)
        return true;
    }
  }
  return false;
}

static const char *follow(Search *search, Passing passing) {
  const Original *base = search->base;
  bool is_new = true;
  VEC_EACH (earlier, search->passings) {
    if (earlier->helper != passing.helper) continue;
    if (earlier->parameter != passing.parameter)
      return on_line(base, passing.callee->span, "passes it as another parameter");
    is_new = false;
  }
  VEC_PUSH(base->arena, search->passings, passing);
  if (!is_new) return NULL;
  uint32_t first = search->array->uses.count;
  const char *refusal = find_uses(search, passing.parameter, passing.helper->body);
  // The text alone may have counted the arguments wrongly.
  for (uint32_t i = first; !refusal && i < search->array->uses.count; i++) {
    if (reaches_array(search, search->array->uses.items[i].name)) return NULL;
  }
  return refusal ? refusal : on_line(base, passing.callee->span, "passes it to a function that is not seen to use it");
}

static const char *find_uses(Search *search, const Token *name, TokenRange scope) {
  const Original *base = search->base;
  for (const Token *token = scope.first; token < scope.end; token++) {
    if (token->word == '#' && token_is(token + 1, "include"))
      return on_line(base, token->span, "includes a file in its scope");
    if (token->text != name->text || token[-1].word == '.' || token[-1].word == WORD_ARROW) continue;
    Passing passing;
    if (search->array->declarator.subscripts.count == 1 && passing_of(search->helpers, token, &passing)) {
      const char *refusal = follow(search, passing);
      if (refusal) return refusal;
      continue;
    }
    Mention use = read_mention(base->arena, token);
    const char *refusal = use_refusal(base, search->array, &use);
    if (refusal) return on_line(base, token->span, refusal);
    VEC_PUSH(base->arena, search->array->uses, use);
  }
  return NULL;
}

static bool passes_array(const Search *search, const Token *callee) {
  VEC_EACH (passing, search->passings) {
    if (passing->callee == callee) return true;
  }
  return false;
}

// A helper's subscripts change for all its callers.
static const char *find_other_caller(const Search *search, const Helper *helper) {
  const Original *base = search->base;
  const char *complaint = arena_printf(base->arena, "uses %s, which it is passed to, without it", helper->name->text);
  VEC_EACH (token, search->tokens) {
    if (token->text == helper->name->text && token != helper->name && !passes_array(search, token))
      return on_line(base, token->span, complaint);
  }
  StringList paths = {0};
  workspace_find_mentions(base->request.workspace, helper->name->text, base->file->dialect, base->arena, &paths);
  VEC_EACH (path, paths) {
    if (!string_equal(*path, base->file->path)) return on_line(base, (Span){0}, complaint);
  }
  return NULL;
}

static bool is_use(const SharedArray *array, Span span) {
  VEC_EACH (use, array->uses) {
    if (span_compare(use->name->span, span) == 0) return true;
  }
  return false;
}

// References and macros can hide from the text what the analysis sees.
static const char *find_hidden_access(const Original *base, const SharedArray *array, Span declaration) {
  bool is_reached = false;
  VEC_EACH (kernel, base->fast->kernels) {
    VEC_EACH (access, (*kernel)->accesses) {
      if (!access->declaration.file || span_compare(access->declaration, declaration) != 0) continue;
      if (!(*kernel)->complete) return arena_printf(base->arena, "%s is only partly analysed", (*kernel)->name);
      if (!is_use(array, access->span)) return on_line(base, access->span, "reaches it through a reference or a macro");
      is_reached = true;
    }
  }
  return is_reached ? NULL : "no kernel that uses it was analysed";
}

static bool lists(TokenList tokens, const char *name) {
  VEC_EACH (token, tokens) {
    if (token_is(token, name)) return true;
  }
  return false;
}

static const char *find_macro_naming(const Original *base, MacroList macros, const char *name) {
  VEC_EACH (macro, macros) {
    if (lists(macro->body, name) && !lists(macro->parameters, name))
      return arena_printf(base->arena, "the macro %s names it", macro->name);
  }
  return NULL;
}

static const char *find_outside_use(const Search *search) {
  const Original *base = search->base;
  MacroList *macros = &search->array->macros;
  VEC_EACH (path, base->fast->files) {
    const Snapshot *snapshot = workspace_read(base->request.workspace, *path);
    if (snapshot && snapshot->state == SNAPSHOT_READ) macros_read(base->arena, &snapshot->source, macros);
  }
  const char *refusal = find_macro_naming(base, *macros, search->array->declarator.name->text);
  VEC_EACH (passing, search->passings) {
    if (!refusal) refusal = find_macro_naming(base, *macros, passing->parameter->text);
    if (!refusal) refusal = find_other_caller(search, passing->helper);
  }
  helpers_add_as_macros(base->arena, search->helpers, macros);
  return refusal;
}

static int compare_mentions(const void *left, const void *right) {
  const Mention *a = left, *b = right;
  return (a->name > b->name) - (a->name < b->name);
}

// Where the array can be named. Returns why that is not clear, or NULL.
static const char *find_scope(const Original *base, TokenList tokens, const Token *name, TokenRange *scope) {
  *scope = (TokenRange){name + 1, &VEC_LAST(tokens)};
  if (original_language(base)->arrays == ARRAYS_IN_TYPE) {
    for (const Token *token = tokens.items; token < name; token++) {
      if (token->text == name->text) return on_line(base, token->span, "names it ahead of its declaration");
    }
    return NULL;
  }
  if (!is_in_function(name)) return "it is declared outside a function, so other code may rely on its layout";
  scope->end = token_closer(token_enclosing_brace(name));
  return scope->end && braces_balance(tokens) ? NULL : "the file's brackets do not pair up, so its scope is not clear";
}

const char *array_find(const Original *base, const AccessReport *access, SharedArray *array) {
  ArrayStyle style = original_language(base)->arrays;
  if (style == ARRAYS_NOT_EDITED) return "lanewise does not edit Python or Rust arrays";
  TokenList tokens = tokens_read(base->arena, base->file);
  const Token *name = token_at(tokens, access->declaration.begin);
  while (name->word != WORD_END && name->span.end < access->declaration.end && !token_is(name, access->base)) name++;
  *array = (SharedArray){0};
  if (token_is(name, access->base))
    array->declarator = (style == ARRAYS_IN_TYPE ? read_array_type : read_mention)(base->arena, name);
  if (!array->declarator.subscripts.count)
    return "it is dynamic, or not declared as an array with its size in brackets";
  TokenRange scope;
  const char *refusal = find_scope(base, tokens, name, &scope);
  if (refusal) return refusal;
  Search search = {base, array, access->declaration, tokens, helpers_read(base->arena, tokens), {0}};
  refusal = find_uses(&search, name, scope);
  if (array->uses.count) qsort(array->uses.items, array->uses.count, sizeof *array->uses.items, compare_mentions);
  if (!refusal) refusal = find_outside_use(&search);
  return refusal ? refusal : find_hidden_access(base, array, access->declaration);
}
