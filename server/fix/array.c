#include "server/fix/array.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/fix/helpers.h"

// The search for the uses, which goes on into each helper that a flat array is passed to.
typedef struct {
  const Original *base;
  SharedArray *array;
  Map reached, used;      // by offset
  SpanList pointer_spans; // of the array's `pointer_code`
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

const char *on_line(const Original *base, Span span, const char *what) {
  const char *file = original_holds(base, span) ? "" : arena_printf(base->arena, " of %s", path_name(span.file->path));
  return arena_printf(base->arena, "line %u%s %s", span_start(span).line, file, what);
}

static bool is_address_taken(const Token *name) {
  const Token *before = name - 1;
  while (before->word == '(') before--;
  if (before->word == ')' || before->word == '>') return before[-1].word == '&'; // a cast to a reference
  if (before->word != '&') return false;
  return !token_is_identifier(before - 1) && before[-1].kind != TOKEN_NUMBER && before[-1].word != ']';
}

// A macro such as FLOAT4(tile[y][x]) may take the address where the text does not show it.
static bool goes_to_address_macro(Written *written, const Token *name) {
  for (const Token *opener = token_opener(name); opener && opener->word == '('; opener = token_opener(opener)) {
    WrittenDefinitions callees =
        token_callee(opener) ? written_definitions(written, token_callee(opener)->text) : (WrittenDefinitions){0};
    VEC_EACH (callee, callees) {
      for (const Token *token = (*callee)->body.first;
           (*callee)->style == DEFINITION_MACRO && token < (*callee)->body.end; token++) {
        if (token_is_identifier(token) && is_address_taken(token)) return true;
      }
    }
  }
  return false;
}

static bool lies_in(Span span, Span statement) {
  return span_is_in(span, statement.file->path) && span.begin < statement.end && span.end > statement.begin;
}

static bool is_reached_in(const Reach *reach, Span statement) {
  VEC_EACH (call, reach->access->via) {
    if (lies_in(*call, statement)) return true;
  }
  return lies_in(reach->access->span, statement);
}

static bool has_bit_operator(TokenRange range) {
  for (const Token *token = range.first; token < range.end; token++) {
    if (token->word == '[' && token_closer(token)) token = token_closer(token);
    if (token->kind == TOKEN_PUNCTUATION && (*token->text == '^' || (*token->text == '|' && token->text[1] != '|')))
      return true;
  }
  return false;
}

// From the last `;` or brace to the next `;`.
static TokenRange statement_around(const Token *token) {
  while (token[-1].word != WORD_END && token[-1].word != ';' && token[-1].word != '{' && token[-1].word != '}') token--;
  return tokens_to_end_of_statement(token);
}

// The variable that the statement declares from the token, or NULL.
static const Token *declared_from(TokenRange statement, const Token *token) {
  for (const Token *sign = statement.first + 2; sign < token; sign++) {
    if (sign->word == '(' || sign->word == '[') break;
    if (sign->word == '=')
      return token_is_identifier(sign - 1) &&
                     (sign[-2].kind == TOKEN_NAME || (sign[-2].word == '*' && sign - 2 > statement.first))
                 ? sign - 1
                 : NULL;
  }
  return NULL;
}

// An address must go to an access that the analysis saw: in its own statement, or in each one that names the variable
// which holds it. Bit operations on it would assume the layout.
static bool follow_pointer(Search *search, const Token *token) {
  TokenRange statement = statement_around(token);
  Span span = {token->span.file, statement.first->span.begin, statement.end[-1].span.end};
  if (statement.end <= token || has_bit_operator(statement)) return false;
  VEC_PUSH(search->base->arena, search->array->pointer_code, statement);
  VEC_PUSH(search->base->arena, search->pointer_spans, span);
  VEC_EACH (reach, search->array->reaches) {
    if (is_reached_in(reach, span)) return true;
  }
  const Token *variable = declared_from(statement, token), *block = token_block(token);
  const Token *end = variable && block ? token_closer(block) : NULL;
  bool is_used = false;
  for (const Token *use = statement.end; end && use < end; use++) {
    if (use->text != variable->text || !token_is_free_name(use)) continue;
    if (!follow_pointer(search, use)) return false;
    is_used = true;
  }
  return is_used;
}

static const char *use_refusal(Search *search, Mention *use) {
  if (!use->subscripts.count || use->subscripts.count != search->array->declarator.subscripts.count)
    return "uses it without all its subscripts";
  use->is_pointer = is_address_taken(use->name) || goes_to_address_macro(search->array->written, use->name);
  if (use->is_pointer)
    return follow_pointer(search, use->name)
               ? NULL
               : "takes an element's address, which is not seen to go straight to an access";
  return map_get(&search->reached, use->name->span.begin) ? NULL : "uses it in a way that was not analysed";
}

static const char *find_uses(Search *search, const Token *name, TokenRange scope);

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
  uint32_t known = search->array->uses.count;
  const char *refusal = find_uses(search, passing.parameter, passing.helper->body);
  // The text alone may have counted the arguments wrongly.
  if (refusal || search->array->uses.count > known) return refusal;
  return on_line(base, passing.callee->span, "passes it to a function that is not seen to use it");
}

static const char *find_include(const Search *search, TokenRange scope) {
  const WrittenFile *file = written_file(search->array->written, search->base->file);
  VEC_EACH (include, file->includes) {
    if (include->directive.begin > scope.first[-1].span.begin && include->directive.begin < scope.end->span.begin)
      return on_line(search->base, include->directive, "includes a file in its scope");
  }
  return NULL;
}

static const char *read_use(Search *search, const Token *token) {
  Passing passing;
  if (search->array->declarator.subscripts.count == 1 && passing_of(search->array->written, token, &passing))
    return follow(search, passing);
  Mention use = read_mention(search->base->arena, token);
  const char *refusal = use_refusal(search, &use);
  if (refusal) return on_line(search->base, token->span, refusal);
  VEC_PUSH(search->base->arena, search->array->uses, use);
  map_put(search->base->arena, &search->used, token->span.begin, token);
  return NULL;
}

static const char *find_uses(Search *search, const Token *name, TokenRange scope) {
  const WrittenDefinition *macro = written_macro_naming(search->array->written, name->text);
  if (macro) return arena_printf(search->base->arena, "the macro %s names it", macro->name->text);
  const char *refusal = find_include(search, scope);
  for (const Token *token = scope.first; token < scope.end && !refusal; token++) {
    if (token->text == name->text && token != name && token_is_free_name(token)) refusal = read_use(search, token);
  }
  return refusal;
}

static bool passes_array(const Search *search, const Token *callee) {
  VEC_EACH (passing, search->passings) {
    if (passing->callee == callee) return true;
  }
  return false;
}

static bool is_named_elsewhere(const Original *base, const Token *name) {
  StringList paths = {0};
  workspace_find_mentions(base->request.workspace, name->text, base->file->dialect, base->arena, &paths);
  return paths.count > base->names.count;
}

// Whether the helper is in a namespace that only this file names, and then only to call something in it. Any other
// file that has the helper's name means a function of its own.
static bool is_in_own_namespace(const Search *search, const Token *helper) {
  const Token *block = token_block(helper);
  if (!block || !token_is_identifier(block - 1) || block[-2].word != WORD_NAMESPACE || token_is(block - 3, "inline") ||
      is_named_elsewhere(search->base, block - 1))
    return false;
  OccurrenceList occurrences = written_occurrences(search->array->written, block[-1].text);
  VEC_EACH (each, occurrences) {
    const Token *token = each->token;
    if (token != block - 1 &&
        !(each->holder && each->holder->style == DEFINITION_FUNCTION && token_is(token + 1, "::")))
      return false;
  }
  // A type of the namespace would lead to it from anywhere.
  for (const Token *token = block, *end = token_closer(block); token < end; token++) {
    if (word_is_class_key(token->word) && token[-1].word != '<' && token[-1].word != ',') return false;
  }
  return true;
}

// A helper's subscripts change for all its callers.
static const char *find_other_caller(const Search *search, const Token *helper) {
  const Original *base = search->base;
  const char *complaint = arena_printf(base->arena, "uses %s, which it is passed to, without it", helper->text);
  if (is_named_elsewhere(base, helper) && !is_in_own_namespace(search, helper))
    return arena_printf(base->arena, "another file %s", complaint);
  OccurrenceList occurrences = written_occurrences(search->array->written, helper->text);
  VEC_EACH (each, occurrences) {
    if (each->token->span.file == base->file && !passes_array(search, each->token))
      return on_line(base, each->token->span, complaint);
  }
  return NULL;
}

static bool is_through_pointer(const Search *search, const Reach *reach) {
  Written *written = search->array->written;
  Span place = reach->access->span;
  const WrittenDefinition *helper =
      reach->access->via.count
          ? written_function(written, token_at(written_file(written, place.file)->tokens, place.begin))
          : NULL;
  VEC_EACH (statement, search->pointer_spans) {
    if (is_reached_in(reach, *statement))
      return lies_in(place, *statement) || !helper || !has_bit_operator(helper->body);
  }
  return false;
}

// References and macros can hide from the text what the analysis sees.
static const char *find_hidden_access(const Search *search) {
  VEC_EACH (reach, search->array->reaches) {
    Span place = reach->access->span;
    if (original_holds(search->base, place) && map_get(&search->used, place.begin)) continue;
    if (!is_through_pointer(search, reach))
      return on_line(search->base, place, "reaches it through a reference or a macro");
    if (!reach->access->cost.known)
      return on_line(search->base, place, "leaves its layout to the library or to the data");
  }
  return NULL;
}

// Every dynamic array of a kernel starts at the same byte.
static const char *find_alias(const Original *base, const SharedArray *array) {
  VEC_EACH (reach, array->reaches) {
    if (reach > array->reaches.items && reach->kernel == reach[-1].kernel) continue;
    for (uint32_t i = 0; i < reach->kernel->count; i++) {
      VEC_EACH (access, reach->kernel->items[i]->accesses) {
        if (access->is_dynamic && span_compare(access->declaration, reach->access->declaration) != 0)
          return on_line(base, access->span, "reaches the same dynamic memory by another name");
      }
    }
  }
  return NULL;
}

uint32_t array_chunk(const SharedArray *array) {
  uint32_t widest = 1;
  VEC_EACH (reach, array->reaches) {
    const AccessReport *access = reach->access;
    while (array->pointer_code.count && access->element_size && widest * access->element_size < access->size)
      widest *= 2;
  }
  return widest;
}

// Where the array can be named. Returns why that is not clear, or NULL.
static const char *find_scope(const Original *base, const SharedArray *array, TokenRange *scope) {
  const WrittenFile *file = written_file(array->written, base->file);
  const Token *name = array->declarator.name;
  if (base->language->arrays == ARRAYS_IN_TYPE) {
    *scope = (TokenRange){file->tokens.items + 1, &VEC_LAST(file->tokens)};
    return NULL;
  }
  if (!file->braces_balance) return "the file's brackets do not pair up, so its scope is not clear";
  if (!written_function(array->written, name))
    return "it is declared outside a function, so other code may rely on its layout";
  *scope = (TokenRange){name + 1, token_closer(token_opener(name))};
  return scope->end ? NULL : "its scope is not clear";
}

static void find_declarator(const Original *base, SharedArray *array) {
  const AccessReport *access = array->reaches.items->access;
  const Token *name = token_at(written_file(array->written, base->file)->tokens, access->declaration.begin);
  while (name->word != WORD_END && name->span.end < access->declaration.end && !token_is(name, access->base)) name++;
  if (token_is(name, access->base))
    array->declarator = (base->language->arrays == ARRAYS_IN_TYPE ? read_array_type : read_mention)(base->arena, name);
  if (array->declarator.name && access->is_dynamic && name[1].word == '[' && name[2].word == ']' && name[3].word == ';')
    VEC_PUSH(base->arena, array->declarator.subscripts, (TokenRange){name + 2, name + 2});
}

const char *array_read(const Original *base, SharedArray *array) {
  if (base->language->arrays == ARRAYS_NOT_EDITED) return "lanewise does not edit Python or Rust arrays";
  find_declarator(base, array);
  if (!array->declarator.subscripts.count) return "it is not declared as an array with its size in brackets";
  if (array_access(array)->is_dynamic && find_alias(base, array)) return find_alias(base, array);
  Search search = {.base = base, .array = array};
  VEC_EACH (reach, array->reaches) {
    if (original_holds(base, reach->access->span))
      map_put(base->arena, &search.reached, reach->access->span.begin, reach);
  }
  TokenRange scope;
  const char *refusal = find_scope(base, array, &scope);
  if (!refusal) refusal = find_uses(&search, array->declarator.name, scope);
  VEC_EACH (passing, search.passings) refusal = refusal ? refusal : find_other_caller(&search, passing->helper->name);
  return refusal ? refusal : find_hidden_access(&search);
}
