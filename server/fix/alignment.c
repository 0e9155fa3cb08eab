// Adds `alignas` to a struct that moves in pieces. The analysis knows the type only where a parameter points to it.
// Otherwise each struct of the kernel's file is tried, and those that the kernel names come first.
#include "server/fix/fix.h"
#include "server/fix/trial.h"
#include "server/fix/written.h"

enum { MAX_TRIALS = 12 };

// A struct that grows would no longer fit the buffers that the host fills.
static Span subject_of(const Issue *issue) {
  uint32_t alignment = issue->finding.alignment;
  if (!alignment || !issue->access || issue->access->size % alignment) return (Span){0};
  return issue->finding.struct_span.file ? issue->finding.struct_span : issue->kernel->span;
}

// NULL unless the keyword starts a definition with no attribute.
static const Token *defined_name(const Token *keyword) {
  if (!token_is(keyword, "struct")) return NULL;
  if (token_is_identifier(keyword + 1) && keyword[2].word == '{') return keyword + 1;
  const Token *closer = keyword[1].word == '{' && token_is(keyword - 1, "typedef") ? token_closer(keyword + 1) : NULL;
  return closer && token_is_identifier(closer + 1) ? closer + 1 : NULL;
}

static bool is_likely(TokenList tokens, const Issue *issue, const Token *keyword, const Token *name) {
  if (issue->finding.struct_span.file) return keyword->span.begin == issue->finding.struct_span.begin;
  const KernelReport *kernel = issue->kernel;
  const Token *opener = token_at(tokens, kernel->span.begin) + 1;
  const Token *closer = opener[-1].word != WORD_END && opener->word == '(' ? token_closer(opener) : NULL;
  for (const Token *token = opener; closer && token < closer; token++) {
    if (token->text == name->text) return true;
  }
  return strstr(kernel->instance, name->text);
}

static const char *judge(const Original *base, const Trial *trial, const Issue *issue) {
  bool is_wide = false;
  VEC_EACH (instance, trial->after.results->kernels) {
    VEC_EACH (access, (*instance)->accesses) {
      is_wide |= strcmp((*instance)->instance, issue->kernel->instance) == 0 &&
                 trial_moved_to(base, trial, issue->access->span, access->span) &&
                 access->size == issue->access->size &&
                 access->cost.requests * issue->finding.alignment == access->size;
    }
  }
  return is_wide ? NULL : "aligning a struct of this file would not make it one access";
}

static void align(const Original *base, const Issue *issue, Fix *fix) {
  Arena *arena = base->arena;
  TokenList tokens =
      written_file(written_create(arena, base->request.workspace, base->language, (StringList){0}), base->file)->tokens;
  const char *attribute = arena_printf(
      arena, base->language->has_assert ? " alignas(%u)" : " __attribute__((aligned(%u)))", issue->finding.alignment);
  uint32_t trials = 0;
  for (int is_named = 1; is_named >= 0; is_named--) {
    VEC_EACH (keyword, tokens) {
      const Token *name = fix->title ? NULL : defined_name(keyword);
      if (!name || is_likely(tokens, issue, keyword, name) != is_named || trials++ >= MAX_TRIALS) continue;
      fix->edits = (EditList){0};
      VEC_PUSH(arena, fix->edits, (Edit){keyword->span.end, keyword->span.end, attribute});
      fix->refusal = trial_verify(base, fix->edits, judge, issue);
      if (!fix->refusal)
        fix->title =
            arena_printf(arena, "Align %s to %u B: from %u requests to %u", name->text, issue->finding.alignment,
                         issue->access->cost.requests, issue->access->size / issue->finding.alignment);
    }
  }
}

static Fix find(Arena *arena, const CheckRequest *request, const Issue *issue) {
  Fix fix = {.subject = subject_of(issue),
             .name = issue->access->base,
             .refusal = "no plain definition of its struct was found"};
  Original base;
  if (original_open(&base, arena, request, fix.subject.file) && base.language->arrays == ARRAYS_IN_DECLARATOR)
    align(&base, issue, &fix);
  original_close(&base);
  return fix;
}

const FixKind fix_alignment = {.subject_of = subject_of, .find = find};
