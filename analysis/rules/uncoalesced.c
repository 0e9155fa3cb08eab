// uncoalesced: a global access that costs at least twice its ideal.
// Harm:   most of the bytes that the warp fetches are thrown away.
// Remedy: let neighbouring lanes touch neighbouring elements, by swapping the axes or staging through shared memory.
// Silent: where the thread's neighbouring accesses use the other bytes, where the index comes from memory, and where
//         the waste rests on a macro or on a multiplier that the code does not show to be a size. Also where there is
//         nothing to rearrange: the lanes of each row are already neighbours, or an irregular request is small anyway.
#include "analysis/facts/pattern.h"
#include "analysis/rules/rule.h"

enum { SHORTEST_ROW_BYTES = 32, SMALL_REQUEST_SECTORS = 4 };

static bool cannot_be_helped(const Kernel *kernel, const AccessReport *access) {
  if (access->stride.kind == STRIDE_VARIES) return access->cost.mean <= SMALL_REQUEST_SECTORS;
  return access->stride.kind == STRIDE_CONSTANT && magnitude(access->stride.bytes) <= access->size &&
         kernel->block[pattern_lane_axis(kernel)] * access->size >= SHORTEST_ROW_BYTES && access->cost.requests == 1;
}

// Packed records behind a byte pointer, which the lanes share and several statements take apart between them.
static bool is_part_of_records(const RuleContext *context, const AccessFacts *facts) {
  const Object *object = kernel_object(context->kernel, facts->instruction);
  if (object->element_size > 1 || facts->report.stride.kind != STRIDE_VARIES) return false;
  VEC_EACH (other, context->facts->accesses) {
    const Site *site = kernel_site(context->kernel, other->instruction),
               *own = kernel_site(context->kernel, facts->instruction);
    if (other != facts && kernel_object(context->kernel, other->instruction) == object && site->kind == own->kind &&
        site->size + own->size > 2)
      return true;
  }
  return false;
}

static const char *reason_text(const RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  uint32_t row = context->kernel->block[pattern_lane_axis(context->kernel)];
  bool has_short_rows = access->stride.kind == STRIDE_CONSTANT && magnitude(access->stride.bytes) == access->size &&
                        access->cost.requests == 1 && row < context->kernel->target->lanes;
  return has_short_rows
             ? arena_printf(context->arena, ": a warp covers several rows, and only %u B of each", row * access->size)
             : waste_text(context, facts);
}

static void check(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  if (access->space != SPACE_GLOBAL || facts->waste < WASTEFUL || cannot_be_helped(context->kernel, access) ||
      is_part_of_records(context, facts))
    return;
  const TileAccess *tile = kernel_site(context->kernel, facts->instruction)->tile;
  if (kernel_object(context->kernel, facts->instruction)->is_layout_guessed || (tile && tile->is_guessed)) return;
  // The thread's next vectors may use the rest of each sector.
  if (tile && access->cost.mean < WASTEFUL * tile->vectors * access->cost.ideal) return;
  // The host may well run the lanes along the axis that suits the access.
  if (facts->unit_axis && context->shape_is_open) return;
  Finding *finding =
      rule_report(context, &rule_uncoalesced, facts->instruction,
                  "%s of `%s` takes %.3g sectors per request, ideal %.3g%s", access_kind_name(access->kind),
                  access->base, access->cost.mean, access->cost.ideal, reason_text(context, facts, access));
  rule_suggest(context, finding, facts, access);
}

const Rule rule_uncoalesced = {
    .info = {"uncoalesced", SEVERITY_WARNING, "A global access costs at least twice its ideal."},
    .check_access = check};
