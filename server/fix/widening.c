// Mends an `index-overflow`: `int at = row * n + i;` becomes `long long at = (long long)row * n + i;`, and so on for
// each variable that is declared from `at`.
#include "server/base/strings.h"
#include "server/fix/fix.h"
#include "server/fix/trial.h"
#include "server/fix/written.h"

typedef struct {
  Arena *arena;
  const char *types[2]; // signed and unsigned
  EditList edits;
  const char *refusal;
} Widener;

static Span subject_of(const Issue *issue) {
  VEC_EACH (widening, issue->finding.widenings) {
    if (widening->span.file != issue->finding.span.file) return (Span){0};
  }
  return issue->finding.widenings.count ? issue->finding.span : (Span){0};
}

// False if that edit is already there.
static bool add_edit(Widener *widener, Edit edit) {
  VEC_EACH (known, widener->edits) {
    if (known->begin == edit.begin) return false;
  }
  VEC_PUSH(widener->arena, widener->edits, edit);
  return true;
}

static bool is_among(const Token *token, const char *const *texts) {
  while (*texts && !token_is(token, *texts)) texts++;
  return *texts;
}

// The name in `name = ... token ...`, unless a subscript takes the token's value first; or NULL.
static const Token *assigned_name(const Token *token) {
  for (int depth = 0; token->word != WORD_END && !is_among(token, (const char *[]){";", "{", "}", NULL}); token--) {
    if (token->word == '=') return token_is_free_name(token - 1) ? token - 1 : NULL;
    depth += (token->word == ']') - (token->word == '[');
    if (depth < 0) break;
  }
  return NULL;
}

// A wider argument could pick another overload, or fit none.
static bool is_passed(const Token *use) {
  const Token *opener = token_opener(use);
  while (opener && opener->word == '(' && !token_callee(opener)) opener = token_opener(opener);
  return (opener && opener->word == '(' &&
          !is_among(opener - 1, (const char *[]){"if", "for", "while", "return", NULL})) ||
         (use[-1].word == '&' && !token_is_free_name(use - 2));
}

static void widen_variable(Widener *widener, const Token *inside) {
  static const char *const narrow[] = {"int", "unsigned", "uint", "int32_t", "uint32_t", NULL};
  const Token *name = assigned_name(inside);
  if (!name) return;
  const Token *last = name - 1 - token_is(name - 1, "const"), *first = last - token_is(last - 1, "unsigned");
  if (!is_among(last, narrow)) return;
  if (!add_edit(widener, (Edit){first->span.begin, last->span.end, widener->types[first->text[0] == 'u']})) return;
  const Token *scope = token_opener(name);
  while (scope && scope->word != '{') scope = token_opener(scope);
  const Token *end = scope ? token_closer(scope) : NULL;
  for (const Token *use = name + 1; end && use < end; use++) {
    if (use->text != name->text || !token_is_free_name(use)) continue;
    if (is_passed(use)) widener->refusal = arena_printf(widener->arena, "`%s` is passed to a function", name->text);
    widen_variable(widener, use);
  }
}

static uint32_t count_issues(const Results *results, const RuleInfo *rule) {
  uint32_t count = 0;
  VEC_EACH (issue, results->kernel_issues) count += issue->finding.rule == rule;
  return count;
}

static const char *judge(const Original *base, const Trial *trial, const Issue *issue) {
  const RuleInfo *rule = issue->finding.rule;
  return count_issues(trial->after.results, rule) >= count_issues(base->proved.results, rule)
             ? "the index would still wrap"
             : NULL;
}

static Widener widener_for(Arena *arena, const Original *base) {
  const char *type = base->language->wide_integer;
  if (!base->language->is_built_at_run_time && strstr(base->file->text, "int64_t"))
    return (Widener){.arena = arena, .types = {"int64_t", "uint64_t"}};
  return (Widener){.arena = arena, .types = {type, arena_printf(arena, "unsigned %s", type)}};
}

// A name, or a call of one without operators, as `tl.program_id(0)` is.
static bool is_primary(const char *text) {
  size_t name = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
  size_t inside = text[name] && strchr("([", text[name]) ? strcspn(text + name + 1, "()[]") + 2 : 0;
  return name + inside == strlen(text);
}

// In Triton, each place is a factor, and a variable has the type of its value.
static EditList widen_tiles(Arena *arena, const Finding *overflow) {
  Widener widener = {.arena = arena};
  VEC_EACH (widening, overflow->widenings) {
    Span factor = widening->span;
    bool needs_brackets = !is_primary(span_text(arena, factor));
    if (!widening->needs_cast) continue;
    if (add_edit(&widener, (Edit){factor.end, factor.end, needs_brackets ? ").to(tl.int64)" : ".to(tl.int64)"}) &&
        needs_brackets)
      VEC_PUSH(arena, widener.edits, (Edit){factor.begin, factor.begin, "("});
  }
  return edits_sorted(arena, widener.edits);
}

static Fix find(Arena *arena, const CheckRequest *request, const Issue *issue) {
  Fix fix = {.subject = issue->finding.span,
             .name = span_text(arena, issue->finding.span),
             .refusal = "no cast is written in this language"};
  Original base;
  bool is_open = original_open(&base, arena, request, fix.subject.file);
  if (is_open && base.language->dialect == DIALECT_PYTHON) {
    fix.edits = widen_tiles(arena, &issue->finding);
    fix.refusal = trial_verify(&base, fix.edits, judge, issue);
  } else if (is_open && base.language->wide_integer) {
    TokenList tokens =
        written_file(written_create(arena, request->workspace, base.language, (StringList){0}), base.file)->tokens;
    Widener widener = widener_for(arena, &base);
    VEC_EACH (widening, issue->finding.widenings) {
      uint32_t at = widening->span.begin;
      if (widening->needs_cast) add_edit(&widener, (Edit){at, at, arena_printf(arena, "(%s)", widener.types[0])});
      widen_variable(&widener, token_at(tokens, at));
    }
    fix.edits = edits_sorted(arena, widener.edits);
    fix.refusal = widener.refusal ? widener.refusal : trial_verify(&base, fix.edits, judge, issue);
  }
  original_close(&base);
  if (!fix.refusal) fix.title = arena_printf(arena, "Compute %s in 64 bits", fix.name);
  return fix;
}

const FixKind fix_widening = {.subject_of = subject_of, .find = find, .is_safe = true};
