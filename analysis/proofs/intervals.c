// Barrier intervals. If either thread runs a barrier that lies between the two accesses, so does the other, as
// barriers are proved uniform; so two accesses only meet if neither thread runs any. Around a loop that holds
// barriers, the accesses may be in one trip, or either may be in an earlier trip than the other.
#include "analysis/proofs/pairing.h"

enum { EARLIER, LATER };
enum { BARRIERS_PER_STEP = 16 };

typedef struct {
  Proofs *proofs;
  Relation relation;
  ValueList barriers; // that are wide enough for the relation

  AccessPair pair; // its first access is the earlier one
  bool is_separated;
} Order;

static const Kernel *kernel_of(const Order *order) { return order->proofs->model->kernel; }
static bool encloses(const Order *order, uint32_t loop, uint32_t inner) {
  return graph_loop_within(&kernel_of(order)->graph, inner, loop);
}

static bool can_order(const Order *order, ValueId barrier) {
  return kernel_site(kernel_of(order), barrier)->fences & order->pair.accesses[EARLIER]->site->fences;
}

static bool holds_barrier(const Order *order, uint32_t loop, uint32_t fences) {
  VEC_EACH (barrier, order->barriers) {
    if (kernel_site(kernel_of(order), *barrier)->fences & fences &&
        encloses(order, loop, kernel_at(kernel_of(order), *barrier)->loop))
      return true;
  }
  return false;
}

// The barrier's guard in the first trip of each of its loops that does not hold the access.
static const Term *guard_from(Order *order, ValueId barrier, const Access *access) {
  Model *model = order->proofs->model;
  const Term *guard = model_guard(model, barrier);
  for (uint32_t loop = kernel_at(model->kernel, barrier)->loop; !encloses(order, loop, access->loop);
       loop = kernel_loop(model->kernel, loop)->parent)
    guard = term_substitute(&model->terms, guard, model_loop(model, loop)->counter, model->terms.zero);
  return guard;
}

// That a warp barrier which the thread on `side` runs also holds the other thread.
static const Term *holds_both(Order *order, ValueId barrier, int side) {
  Model *model = order->proofs->model;
  const Term *mask = model_value(model, kernel_at(model->kernel, barrier)->operands[0]);
  return mask->depends & ON_COUNTER
             ? model->terms.zero
             : mask_names(order->proofs, mask, order->pair.views[side], order->pair.views[!side]);
}

// Records that the thread on `side` does not run the barrier, which it does if `runs`, a truth in its own variables.
static void exclude(Order *order, ValueId barrier, int side, const Term *runs) {
  Model *model = order->proofs->model;
  Terms *terms = &model->terms;
  order->proofs->steps++;
  runs = term_implies(order->pair.accesses[side]->guard, runs) ? terms->one : view_term(order->pair.views[side], runs);
  if (kernel_site(model->kernel, barrier)->scope == SCOPE_WARP)
    runs = term_and(terms, runs, holds_both(order, barrier, side));
  order->is_separated |= runs == terms->one;
  if (runs != terms->zero) VEC_PUSH(model->arena, order->pair.truths, term_not(terms, runs));
}

static uint32_t shared_loop(const Order *order, uint32_t first, uint32_t second) {
  while (!encloses(order, first, second)) first = kernel_loop(kernel_of(order), first)->parent;
  return first;
}

// A barrier at the top of a loop that holds the earlier access runs after it if the loop goes round again; one at the
// bottom of a loop that holds the later access has run before it unless this is the first trip.
static void exclude_in_other_trip(Order *order, ValueId barrier, int side, uint32_t index) {
  Model *model = order->proofs->model;
  Terms *terms = &model->terms;
  const LoopModel *loop = model_loop(model, index);
  if (term_is_constant(loop->counter)) return;
  const Term *trip = term_offset(terms, loop->counter, side == EARLIER ? 1 : -1),
             *exists = term_nonnegative(terms, trip);
  if (side == EARLIER) exists = model_value(model, kernel_loop(model->kernel, index)->again);
  // Guards were simplified for the trips that run, so they do not say by themselves where those end.
  if (side == EARLIER && loop->passes)
    exists = term_and(terms, exists, term_less(terms, trip, term_offset(terms, loop->passes, !loop->tests_first)));
  const Term *guard = guard_from(order, barrier, order->pair.accesses[side]);
  if (side == LATER && term_implies(model_value(model, kernel_loop(model->kernel, index)->again), guard))
    guard = terms->one;
  exclude(order, barrier, side, term_and(terms, exists, term_substitute(terms, guard, loop->counter, trip)));
}

// The barriers between the two accesses, in one trip of `scope`; with `wraps`, in the rest of one trip and the start of
// another.
static void exclude_between(Order *order, uint32_t scope, bool wraps) {
  const Access *const *accesses = order->pair.accesses;
  ValueList barriers = order->barriers;
  // The nearest barrier after the earlier access is the likeliest to settle it.
  uint32_t first = 0;
  for (uint32_t end = barriers.count; first < end;) {
    uint32_t middle = (first + end) / 2;
    if (barriers.items[middle] < accesses[EARLIER]->id)
      first = middle + 1;
    else
      end = middle;
  }
  for (uint32_t i = 0; i < barriers.count && !order->is_separated; i++) {
    const ValueId *barrier = &barriers.items[(first + i) % barriers.count];
    uint32_t loop = kernel_at(kernel_of(order), *barrier)->loop;
    order->proofs->steps += i % BARRIERS_PER_STEP == BARRIERS_PER_STEP - 1;
    if (!can_order(order, *barrier) || !encloses(order, scope, loop)) continue;
    uint32_t with_earlier = shared_loop(order, loop, accesses[EARLIER]->loop),
             with_later = shared_loop(order, loop, accesses[LATER]->loop);
    bool follows = *barrier > accesses[EARLIER]->id, precedes = *barrier < accesses[LATER]->id;
    if (follows && (wraps || precedes))
      exclude(order, *barrier, EARLIER, guard_from(order, *barrier, accesses[EARLIER]));
    if (precedes && (wraps || (follows && with_earlier == scope)))
      exclude(order, *barrier, LATER, guard_from(order, *barrier, accesses[LATER]));
    if (!follows && with_earlier != scope) exclude_in_other_trip(order, *barrier, EARLIER, with_earlier);
    if (!precedes && with_later != scope) exclude_in_other_trip(order, *barrier, LATER, with_later);
  }
}

static void begin(Order *order, const Access *earlier, const Access *later, uint32_t common_loop, uint32_t later_loop) {
  order->is_separated = false;
  order->pair =
      (AccessPair){.accesses = {earlier, later},
                   .views = {proofs_view(order->proofs, ON_FIRST, order->relation, common_loop, 0),
                             proofs_view(order->proofs, ON_SECOND, order->relation, common_loop, later_loop)}};
}

static void pair_across_trips(Order *order, const Access *earlier, const Access *later, uint32_t index,
                              AccessPairList *pairs) {
  Model *model = order->proofs->model;
  Terms *terms = &model->terms;
  const Loop *loop = kernel_loop(model->kernel, index);
  const Term *counter = model_loop(model, index)->counter, *again = model_value(model, loop->again);
  bool is_next_trip = false;
  if (term_is_constant(counter)) return;
  // A barrier that every full trip runs separates the accesses if it follows the earlier one, or else all but
  // neighbouring trips.
  VEC_EACH (barrier, order->barriers) {
    const Site *site = kernel_site(model->kernel, *barrier);
    if (!(site->fences & earlier->site->fences) || kernel_at(model->kernel, *barrier)->loop != index ||
        site->scope == SCOPE_WARP)
      continue;
    if (!term_implies(again, model_value(model, kernel_at(model->kernel, *barrier)->guard))) continue;
    if (*barrier > earlier->id) return;
    is_next_trip = true;
  }
  begin(order, earlier, later, loop->parent, is_next_trip ? index : 0);
  View *const *views = order->pair.views;
  const Term *later_trip = view_term(views[LATER], counter);
  VEC_PUSH(model->arena, order->pair.truths, term_less(terms, view_term(views[EARLIER], counter), later_trip));
  if (counter->range.high != INT64_MAX)
    VEC_PUSH(model->arena, order->pair.truths,
             term_less(terms, later_trip, term_constant(terms, counter->range.high + 1)));
  exclude_between(order, index, true);
  if (!order->is_separated) VEC_PUSH(model->arena, *pairs, order->pair);
}

AccessPairList unordered_pairs(Proofs *proofs, const Access *first, const Access *second, Relation relation,
                               bool ignores_barriers) {
  if (first->id > second->id) return unordered_pairs(proofs, second, first, relation, ignores_barriers);
  Order order = {.proofs = proofs,
                 .relation = relation,
                 .barriers = relation == RELATION_SAME_BLOCK ? proofs->barriers : proofs->grid_barriers};
  if (ignores_barriers) order.barriers.count = 0;
  AccessPairList pairs = {0};
  uint32_t common = shared_loop(&order, first->loop, second->loop);
  if (common) proofs->steps += order.barriers.count / BARRIERS_PER_STEP;
  while (common && !holds_barrier(&order, common, first->site->fences | second->site->fences))
    common = kernel_loop(kernel_of(&order), common)->parent;
  begin(&order, first, second, common, 0);
  exclude_between(&order, common, false);
  if (!order.is_separated) VEC_PUSH(proofs->model->arena, pairs, order.pair);
  for (uint32_t loop = common; loop; loop = kernel_loop(kernel_of(&order), loop)->parent) {
    pair_across_trips(&order, first, second, loop, &pairs);
    if (first != second) pair_across_trips(&order, second, first, loop, &pairs);
  }
  return pairs;
}
