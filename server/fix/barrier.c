// Mends a race within a block by adding a barrier, a wait, or both. It tries the places that an author would: before
// the later access, and at the end of the loop around the two.
#include "server/base/strings.h"
#include "server/fix/fix.h"
#include "server/fix/trial.h"
#include "server/fix/written.h"

// Each is an analysis with the proofs.
enum { MAX_TRIALS = 12 };

typedef VEC(const Token *) Anchors;

typedef struct {
  EditList edits;
  const char *title;
} Attempt;

typedef struct {
  const Original *base;
  const Finding *race;
  Written *written;
  const char *barrier, *wait; // statements; the second may be NULL
  VEC(Attempt) attempts;
} Mender;

static Span other_side(const Finding *finding) { return finding->related.items[0].span; }

static Span subject_of(const Issue *issue) {
  const Finding *finding = &issue->finding;
  if (!finding->lacks_barrier || !finding->related.count) return (Span){0};
  return finding->span.file == other_side(finding).file ? finding->span : issue->kernel->span;
}

static void add_anchor(const Mender *mender, Anchors *anchors, Span span) {
  if (!original_holds(mender->base, span)) return;
  const Token *token = token_at(written_file(mender->written, mender->base->file)->tokens, span.begin);
  VEC_EACH (known, *anchors) {
    if (*known == token) return;
  }
  VEC_PUSH(mender->base->arena, *anchors, token);
}

// The place and the calls that lead to it, innermost first.
static Anchors anchors_of(const Mender *mender, const CheckedKernel *kernel, Span place) {
  Anchors anchors = {0};
  add_anchor(mender, &anchors, place);
  VEC_EACH (access, kernel->items[0]->accesses) {
    bool is_on_the_way = span_compare(access->span, place) == 0;
    for (uint32_t i = access->via.count; i-- > 0;) {
      if (is_on_the_way) add_anchor(mender, &anchors, access->via.items[i]);
      is_on_the_way |= span_compare(access->via.items[i], place) == 0;
    }
  }
  return anchors;
}

// On a line of its own, indented like `model`. It goes straight after the statement before, so that a comment or a
// pragma stays with what follows.
static Edit insertion(const Mender *mender, const Token *next, const Token *model, const char *statement) {
  Arena *arena = mender->base->arena;
  const SourceFile *file = next->span.file;
  uint32_t last = source_position(file, next[-1].span.end).line, own = span_start(next->span).line;
  if (last == own) return (Edit){next->span.begin, next->span.begin, arena_printf(arena, "%s ", statement)};
  bool is_other_branch = written_branch(mender->written, next - 1) != written_branch(mender->written, next);
  uint32_t at = file->line_starts.items[is_other_branch ? own - 1 : last];
  const char *indent = file->text + file->line_starts.items[span_start(model->span).line - 1];
  return (Edit){at, at,
                arena_printf(arena, "%.*s%s%s", (int)strspn(indent, " \t"), indent, statement, file_line_end(file))};
}

static void add_attempt(Mender *mender, const Edit *edits, uint32_t count, const char *title) {
  Arena *arena = mender->base->arena;
  VEC_EACH (known, mender->attempts) {
    if (string_equal(known->title, title)) return;
  }
  VEC_PUSH(arena, mender->attempts, (Attempt){{arena_copy(arena, edits, count, sizeof *edits), count, count}, title});
}

static const char *before_text(const Mender *mender, const char *what, const Token *next) {
  return arena_printf(mender->base->arena, "Add %s before line %u", what, span_start(next->span).line);
}

static bool is_loop_body(const Token *block) {
  const Token *outer = token_block(block);
  const Token *first = outer ? tokens_of_statement(outer, block).first : block;
  return first->word == WORD_FOR || first->word == WORD_WHILE || first->word == WORD_DO || token_is(first, "loop");
}

static void propose_barriers(Mender *mender, const Token *block, const Token *earlier, const Token *later) {
  TokenRange statement = tokens_of_statement(block, later);
  Edit edits[2] = {insertion(mender, statement.first, statement.first, mender->barrier)};
  const char *before = earlier < statement.first ? before_text(mender, "a barrier", statement.first) : NULL;
  if (before) add_attempt(mender, edits, 1, before);
  for (; block; block = token_block(block)) {
    if (!is_loop_body(block) || !token_closer(block)) continue;
    edits[1] = insertion(mender, token_closer(block), block + 1, mender->barrier);
    uint32_t line = span_start(block->span).line;
    add_attempt(mender, &edits[1], 1,
                arena_printf(mender->base->arena, "Add a barrier at the end of the loop on line %u", line));
    if (before)
      add_attempt(mender, edits, 2,
                  arena_printf(mender->base->arena, "%s, and one at the end of the loop on line %u", before, line));
  }
}

static bool looks_like_barrier(const Token *token) {
  return token_is_identifier(token) && token[1].word == '(' && strstr(token->text, "sync") &&
         !strstr(token->text, "async");
}

// A wait covers only the thread's own copies, so it goes before the barrier that there is, or brings its own.
static void propose_waits(Mender *mender, const Token *later) {
  Arena *arena = mender->base->arena;
  const char *what = strstr(mender->wait, "fence") ? "the fence" : "a wait";
  const WrittenDefinition *function = written_function(mender->written, later);
  for (const Token *token = later; function && token > function->body.first; token--) {
    if (!looks_like_barrier(token) || !token_block(token)) continue;
    const Token *first = tokens_of_statement(token_block(token), token).first;
    add_attempt(mender, (Edit[]){insertion(mender, first, first, mender->wait)}, 1, before_text(mender, what, first));
    break;
  }
  for (const Token *block = token_block(later); function && block && block + 1 >= function->body.first;
       block = token_block(block)) {
    const Token *first = tokens_of_statement(block, later).first;
    Edit edits[] = {insertion(mender, first, first, mender->wait), insertion(mender, first, first, mender->barrier)};
    add_attempt(mender, edits, 1, before_text(mender, what, first));
    add_attempt(mender, edits, 2, before_text(mender, arena_printf(arena, "%s and a barrier", what), first));
  }
}

static void propose_phase(Mender *mender, const Token *next, const char *trip) {
  Arena *arena = mender->base->arena;
  const char *name = mender->race->mbarrier;
  uint32_t stages = mender->race->stages;
  const char *address = !stages ? arena_printf(arena, "&%s", name)
                        : trip  ? arena_printf(arena, "&%s[%s %% %u]", name, trip, stages)
                                : name;
  const char *parity = !trip    ? "0"
                       : stages ? arena_printf(arena, "%s / %u %% 2", trip, stages)
                                : arena_printf(arena, "%s %% 2", trip);
  const char *wait = arena_printf(
      arena,
      "asm volatile(\"{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%%0], %%1; "
      "@!done bra again; }\" ::\"r\"((unsigned)__cvta_generic_to_shared(%s)), \"r\"((unsigned)(%s)) : \"memory\");",
      address, parity);
  add_attempt(
      mender, (Edit[]){insertion(mender, next, next, wait)}, 1,
      before_text(mender, arena_printf(arena, "a wait for phase %s of %s", parity, address + (*address == '&')), next));
}

// The `i` of `for (int i = 0; ...) {`, or NULL.
static const char *loop_variable(const Token *block) {
  const Token *token = block[-1].word == ')' ? token_opener(block - 1) : NULL;
  if (!token || token[-1].word != WORD_FOR) return NULL;
  while (token < block && token[1].word != '=' && token->word != ';') token++;
  return token_is_identifier(token) ? token->text : NULL;
}

// Each trip of a loop around the use is a phase, or else there is only the first.
static void propose_phases(Mender *mender, const Token *use) {
  const WrittenDefinition *function = written_function(mender->written, use);
  for (const Token *block = token_block(use); function && block && block + 1 >= function->body.first;
       block = token_block(block)) {
    const char *trip = loop_variable(block);
    if (trip || !is_loop_body(block)) propose_phase(mender, tokens_of_statement(block, use).first, trip);
  }
}

static void propose(Mender *mender, const Token *own, const Token *other) {
  const WrittenDefinition *function = written_function(mender->written, own);
  if (!function || function != written_function(mender->written, other)) return;
  const Token *earlier = own < other ? own : other, *later = own < other ? other : own, *block = token_block(later);
  while (block && block > earlier) block = token_block(block);
  if (!block) return;
  if (!mender->wait) {
    propose_barriers(mender, block, earlier, later);
    if (mender->race->mbarrier) propose_phases(mender, later);
    return;
  }
  propose_waits(mender, later);
  propose_waits(mender, earlier);
}

static bool is_same_race(const Original *base, const Trial *trial, const Finding *before, const Finding *after) {
  if (after->rule != before->rule || !after->related.count) return false;
  bool is_turned = trial_moved_to(base, trial, other_side(before), after->span);
  return (is_turned || trial_moved_to(base, trial, before->span, after->span)) &&
         trial_moved_to(base, trial, is_turned ? before->span : other_side(before), other_side(after));
}

static const char *judge(const Original *base, const Trial *trial, const Issue *issue) {
  VEC_EACH (instance, trial->after.results->kernels) {
    VEC_EACH (finding, (*instance)->findings) {
      if (is_same_race(base, trial, &issue->finding, finding))
        return "no barrier between its statements removes the race";
    }
    VEC_EACH (open, (*instance)->open) {
      if (trial_added(base, trial, open->span)) return "a barrier there is not proved to be reached by every thread";
    }
  }
  return NULL;
}

// With a wrong phase, the race may only be out of sight.
static const char *judge_phase(const Original *base, const Trial *trial, const Issue *issue) {
  VEC_EACH (instance, trial->after.results->kernels) {
    if (trial_moved_to(base, trial, issue->kernel->span, (*instance)->span) &&
        ((*instance)->race_free == VERDICT_UNKNOWN || (*instance)->race_free == VERDICT_NO))
      return "no wait for its mbarrier is proved to make the kernel race-free";
  }
  return judge(base, trial, issue);
}

static const char *wait_statement(const Original *base, const char *instruction) {
  if (string_starts_with(instruction, "cp.async.wait") && strstr(base->file->text, "__pipeline_commit"))
    return "__pipeline_wait_prior(0);";
  return arena_printf(base->arena, "asm volatile(\"%s;\" ::: \"memory\");", instruction);
}

static void mend(const Original *base, const Issue *issue, Fix *fix) {
  const Finding *race = &issue->finding;
  const CheckedKernel *kernel = map_get(&base->kernels_by_place, span_hash(issue->kernel->span));
  Mender mender = {.base = base,
                   .race = race,
                   .written = written_create(base->arena, base->request.workspace, base->language, (StringList){0}),
                   .barrier = base->language->barriers[!issue->access || issue->access->space == SPACE_SHARED],
                   .wait = race->wait ? wait_statement(base, race->wait) : NULL};
  if (!mender.barrier || !kernel || !kernel->count) return;
  Anchors own = anchors_of(&mender, kernel, race->span), others = anchors_of(&mender, kernel, other_side(race));
  VEC_EACH (first, own) {
    VEC_EACH (second, others) propose(&mender, *first, *second);
  }
  for (uint32_t i = 0; i < mender.attempts.count && i < MAX_TRIALS && fix->refusal; i++) {
    fix->edits = mender.attempts.items[i].edits;
    const char *refusal =
        trial_verify(base, fix->edits, strstr(fix->edits.items->text, "mbarrier") ? judge_phase : judge, issue);
    if (!refusal) fix->title = mender.attempts.items[i].title;
    if (!refusal || !i) fix->refusal = refusal;
  }
}

static Fix find(Arena *arena, const CheckRequest *request, const Issue *issue) {
  Fix fix = {
      .subject = subject_of(issue), .name = "the race", .refusal = "no barrier can be written between its two sides"};
  Original base;
  if (original_open(&base, arena, request, fix.subject.file)) mend(&base, issue, &fix);
  original_close(&base);
  return fix;
}

const FixKind fix_barrier = {.subject_of = subject_of, .find = find};
