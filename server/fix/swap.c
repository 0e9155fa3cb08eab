// Swaps two axes of a kernel's block: `threadIdx` and `blockDim` in its body, and the sizes in its launches. The same
// threads then do the same work, in other warps.
#include "server/base/strings.h"
#include "server/fix/fix.h"
#include "server/fix/trial.h"
#include "server/fix/written.h"

typedef struct {
  const Original *base;
  Written *written;
  int axis; // that changes places with x
  EditList edits;
  Map seen; // definitions, and the sizes that are swapped
  const char *refusal;
} Swapper;

static Span subject_of(const Issue *issue) {
  return issue->finding.swap_axis && issue->kernel->block[0] > 1 && issue->finding.severity > SEVERITY_NOTE
             ? issue->kernel->span
             : (Span){0};
}

// False unless the name is followed by an axis.
static bool swap_member(Swapper *swapper, const Token *name) {
  const Token *member = name + 2;
  if (name[1].word != '.' || member->word == WORD_END || strlen(member->text) != 1 || !strchr("xyz", *member->text))
    return false;
  int axis = *member->text - 'x';
  if (axis == 0 || axis == swapper->axis)
    VEC_PUSH(swapper->base->arena, swapper->edits,
             (Edit){member->span.begin, member->span.end,
                    axis                 ? "x"
                    : swapper->axis == 1 ? "y"
                                         : "z"});
  return true;
}

static bool is_position(const Token *token) { return token_is(token, "threadIdx") || token_is(token, "blockDim"); }

// Groups, collectives and assembly have their own ways to the thread's place in its block.
static bool may_read_position(const Token *token) {
  static const char *const parts[] = {"hreadIdx",    "lockDim", "thread_block", "this_grid",
                                      "thread_rank", "laneId",  "lane_id"};
  for (size_t i = 0; token->kind == TOKEN_NAME && i < COUNT_OF(parts); i++) {
    if (strstr(token->text, parts[i])) return true;
  }
  return token->kind == TOKEN_NAME && is_one_of(token->text, "asm __asm __asm__ cub hipcub rocprim wmma cute");
}

static void swap_in(Swapper *swapper, TokenRange range, bool is_kernel) {
  for (const Token *token = range.first; token < range.end && !swapper->refusal; token++) {
    if (is_kernel && is_position(token) && swap_member(swapper, token)) continue;
    if (may_read_position(token))
      swapper->refusal =
          arena_printf(swapper->base->arena, "line %u reads the thread's position in a way that cannot be swapped",
                       span_start(token->span).line);
    WrittenDefinitions used =
        token_is_identifier(token) ? written_definitions(swapper->written, token->text) : (WrittenDefinitions){0};
    VEC_EACH (each, used) {
      if (map_get(&swapper->seen, map_key(*each))) continue;
      map_put(swapper->base->arena, &swapper->seen, map_key(*each), each);
      swap_in(swapper, (*each)->body, false);
    }
  }
}

// Empty if there are not that many.
static TokenRange argument(const Token *opener, int index) {
  TokenRange range = {opener + 1, opener + 1};
  for (; range.end->word != WORD_END; range.end++) {
    if (word_opens(range.end->word) && token_closer(range.end)) {
      range.end = token_closer(range.end);
      continue;
    }
    bool is_last = word_closes(range.end->word) || string_starts_with(range.end->text, ">>");
    if (range.end->word != ',' && !is_last) continue;
    if (!index--) return range;
    if (is_last) break;
    range.first = range.end + 1;
  }
  return (TokenRange){0};
}

static bool swap_sizes(Swapper *swapper, const Token *opener) {
  Arena *arena = swapper->base->arena;
  if (opener->word != '(' && opener->word != '{') return false;
  TokenRange sizes[] = {argument(opener, 0), argument(opener, swapper->axis)};
  if (!sizes[1].first) return false;
  for (int i = 0; i < 2; i++)
    VEC_PUSH(arena, swapper->edits,
             (Edit){sizes[i].first->span.begin, sizes[i].end[-1].span.end, tokens_text(arena, sizes[!i])});
  return true;
}

// The grid is often made from the variable's members, so those change places too.
static bool swap_variable(Swapper *swapper, const Token *name) {
  const WrittenDefinition *function = written_function(swapper->written, name);
  uint32_t declarations = 0;
  for (const Token *token = function ? function->body.first : name; function && token < function->body.end; token++) {
    if (token->text != name->text || token == name || !token_is_free_name(token)) continue;
    if (token[1].word == '.'
            ? !swap_member(swapper, token)
            : declarations++ || token > name ||
                  !swap_sizes(swapper, token[1].word != '=' ? token + 1 : token + 2 + token_is(token + 2, "dim3")))
      return false;
  }
  return declarations;
}

static bool swap_launch(Swapper *swapper, Span launch) {
  if (!original_holds(swapper->base, launch)) return false;
  const Token *token = token_at(written_file(swapper->written, swapper->base->file)->tokens, launch.begin);
  if (map_get(&swapper->seen, map_key(token))) return true;
  map_put(swapper->base->arena, &swapper->seen, map_key(token), token);
  while (token->word != WORD_END && token->word != ';' && !string_starts_with(token->text, "<<")) token++;
  if (token->word == WORD_END || token->word == ';') return false;
  TokenRange block = argument(token + (token[1].word == '<'), 1);
  if (!block.first) return false;
  if (block.end - block.first == 1) return token_is_identifier(block.first) && swap_variable(swapper, block.first);
  return swap_sizes(swapper, block.first + token_is(block.first, "dim3"));
}

static bool is_swapped(const KernelReport *before, const KernelReport *after, int axis) {
  for (int i = 0; i < 3; i++) {
    if (after->block[i] != before->block[i == axis ? 0 : i ? i : axis] || after->grid[i] != before->grid[i])
      return false;
  }
  return true;
}

static const char *judge(const Original *base, const Trial *trial, const Issue *issue) {
  const CheckedKernel *before = map_get(&base->kernels_by_place, span_hash(issue->kernel->span));
  const CheckedKernel *after = analysed_kernel(base, &trial->after, before);
  for (uint32_t i = 0; after && i < after->count && i < before->count; i++) {
    if (!is_swapped(before->items[i], after->items[i], issue->finding.swap_axis))
      return "the launch would not have the swapped block";
  }
  return trial_keeps(base, trial, issue) ? "the warning would stay" : NULL;
}

static void swap_kernel(Swapper *swapper, const CheckedKernel *kernel) {
  const Token *name = token_at(written_file(swapper->written, swapper->base->file)->tokens, kernel->span.begin);
  const Token *closer = name->word != WORD_END && name[1].word == '(' ? token_closer(name + 1) : NULL;
  if (!closer || closer[1].word != '{' || !token_closer(closer + 1)) swapper->refusal = "its body is not plain";
  if (!swapper->refusal) swap_in(swapper, (TokenRange){name + 1, token_closer(closer + 1)}, true);
  for (uint32_t i = 0; i < kernel->count && !swapper->refusal; i++) {
    const KernelReport *instance = kernel->items[i];
    if (instance->launch == LAUNCH_ASSUMED || instance->has_skipped_launches || !instance->complete)
      swapper->refusal = "not all of its code and its launches are known";
    else if (instance->block[0] != instance->block[swapper->axis] && !swap_launch(swapper, instance->launch_span))
      swapper->refusal = "the sizes of its block are not written at a launch in this file, and for that launch alone";
  }
}

static Fix find(Arena *arena, const CheckRequest *request, const Issue *issue) {
  Fix fix = {.subject = subject_of(issue),
             .name = issue->kernel->name,
             .refusal = "its axes are not swapped in this language"};
  Original base;
  const CheckedKernel *kernel = original_open(&base, arena, request, fix.subject.file)
                                    ? map_get(&base.kernels_by_place, span_hash(fix.subject))
                                    : NULL;
  if (kernel && base.language->has_assert) {
    Swapper swapper = {.base = &base,
                       .written = written_create(arena, request->workspace, base.language, base.proved.results->files),
                       .axis = issue->finding.swap_axis};
    swap_kernel(&swapper, kernel);
    fix.edits = edits_sorted(arena, swapper.edits);
    fix.refusal = swapper.refusal ? swapper.refusal : trial_verify(&base, fix.edits, judge, issue);
  }
  original_close(&base);
  if (!fix.refusal)
    fix.title = arena_printf(arena, "Swap the block's x and %c axes in %s", "xyz"[issue->finding.swap_axis], fix.name);
  return fix;
}

const FixKind fix_swap = {.subject_of = subject_of, .find = find};
