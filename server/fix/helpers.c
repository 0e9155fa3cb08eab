#include "server/fix/helpers.h"

#include "server/base/strings.h"

enum { MAX_EXPANSIONS = 64 };

// The name of a parameter such as `float *p` or `float p[]`; else NULL.
static const Token *pointer_parameter(TokenRange parameters, uint32_t position) {
  const Token *name = NULL;
  uint32_t pointers = 0;
  for (const Token *token = parameters.first; token < parameters.end; token++) {
    if (token->word == ',' && position-- == 0) break;
    if (position || token->word == ',') continue;
    if (token->word == '(' || token->word == '&' || token->word == '=') return NULL;
    pointers += token->word == '*' || token->word == '[';
    if (token->word == '[' && token_closer(token)) token = token_closer(token);
    if (token_is_identifier(token)) name = token;
  }
  return pointers == 1 ? name : NULL;
}

// A namesake in another file is no rival: if the call went there, the array would be seen to be reached there.
static const WrittenDefinition *helper_named(Written *written, const Token *callee) {
  const WrittenDefinition *helper = NULL;
  WrittenDefinitions found = written_definitions(written, callee->text);
  VEC_EACH (each, found) {
    bool is_here = (*each)->name->span.file == callee->span.file;
    if ((*each)->style != DEFINITION_FUNCTION || (is_here && helper)) return NULL;
    if (is_here) helper = *each;
  }
  return helper;
}

bool passing_of(Written *written, const Token *argument, Passing *passing) {
  if ((argument[-1].word != '(' && argument[-1].word != ',') || (argument[1].word != ')' && argument[1].word != ','))
    return false;
  const Token *opener = token_opener(argument);
  *passing = (Passing){.callee = token_callee(opener)};
  if (!passing->callee || !(passing->helper = helper_named(written, passing->callee))) return false;
  uint32_t position = 0;
  for (const Token *token = opener + 1; token < argument; token++) {
    position += token->word == ',';
    if (word_opens(token->word)) token = token_closer(token);
  }
  passing->parameter = pointer_parameter(passing->helper->parameters, position);
  return passing->parameter;
}

static bool writes_or_loads(const Token *token, bool is_first) {
  static const char *const operators[] = {"++", "--", "=", "[", "{", "->", "#", "##", NULL};
  bool follows_operand = !is_first && (token[-1].kind != TOKEN_PUNCTUATION || token[-1].word == ')');
  return string_is_one_of(token->text, operators) || word_in(token->word, WORD_ADD_TO, WORD_SHIFT_RIGHT_BY) ||
         (token->word == '*' && !follows_operand);
}

static bool is_pure(Written *written, TokenRange range, int *expansions);

// A function must do nothing but return a formula.
static bool expands_purely(Written *written, const WrittenDefinition *definition, int *expansions) {
  TokenRange body = definition->body;
  if (definition->style == DEFINITION_FUNCTION) {
    if (body.first->word != WORD_RETURN || tokens_to_end_of_statement(body.first).end + 1 != body.end) return false;
    body.first++;
  }
  return ++*expansions <= MAX_EXPANSIONS && is_pure(written, body, expansions);
}

static bool is_pure(Written *written, TokenRange range, int *expansions) {
  static const char *const pure_functions[] = {"get_local_id", "get_local_size", "min", "max", NULL};
  for (const Token *token = range.first; token < range.end; token++) {
    if (writes_or_loads(token, token == range.first) || (token->word == '>' && token[1].word == '(')) return false;
    if (!token_is_identifier(token)) continue;
    bool is_call = token[1].word == '(', is_known = false;
    WrittenDefinitions definitions = written_definitions(written, token->text);
    VEC_EACH (each, definitions) {
      if ((*each)->style == DEFINITION_VARIABLE || ((*each)->style == DEFINITION_FUNCTION && !is_call)) continue;
      if (!expands_purely(written, *each, expansions)) return false;
      is_known = true;
    }
    if (is_call && !is_known && !string_is_one_of(token->text, pure_functions)) return false;
  }
  return true;
}

bool expression_is_pure(Written *written, TokenRange range) { return is_pure(written, range, &(int){0}); }
