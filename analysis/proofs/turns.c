// Accesses that a word in global memory orders: a last-block ticket, a lock, or a semaphore that counts turns.
// Each needs the word to start at 0 and to be written by its protocol alone, and what it orders to be fenced.
#include "analysis/proofs/overlap.h"
#include "analysis/proofs/releases.h"

typedef enum { TURN_TICKET, TURN_LOCK, TURN_SEMAPHORE } TurnKind;

typedef struct Turn {
  TurnKind kind;
  const Access *entry, *exit; // the read that lets a thread in, and the write that lets the next in; one, for a ticket
  const Term *entering;       // the guard of the entry, outside its spin
  const Term *number;         // that the entry must read; of a ticket, the least that makes a block the last
  uint32_t loop;              // around the whole turn
  bool is_of_block;           // one thread takes it for all of its block
} Turn;

static bool implies(Proofs *proofs, const Term *given, const Term *claim) {
  const Term *truths[] = {given, term_not(&proofs->model->terms, claim)};
  return given == claim || proofs_refute(proofs, (TermList){truths, COUNT_OF(truths), COUNT_OF(truths)});
}

static const Term *in_first_thread(Model *model, const Term *term) {
  for (int axis = 0; axis < 3; axis++) {
    if (!term_is_constant(model->thread[axis]))
      term = term_substitute(&model->terms, term, model->thread[axis], model->terms.zero);
  }
  return term;
}

static bool is_only_first_thread(Proofs *proofs, const Term *guard) {
  return implies(proofs, guard, term_zero(&proofs->model->terms, proofs->model->thread_number));
}

// A block's barrier between two effects, which the threads of both guards reach.
static bool meet_between(Proofs *proofs, const Turn *turn, ValueId from, ValueId to, const Term *guard) {
  Model *model = proofs->model;
  VEC_EACH (id, proofs->barriers) {
    const Site *site = kernel_site(model->kernel, *id);
    if (*id > from && *id < to && site->scope >= SCOPE_BLOCK && site->fences & FENCE_GLOBAL &&
        kernel_at(model->kernel, *id)->loop == turn->loop && implies(proofs, guard, model_guard(model, *id)) &&
        implies(proofs, turn->entering, model_guard(model, *id)))
      return true;
  }
  return false;
}

// Whether the effect at `index` is a fence with that promise for `atomic`.
static bool promises(const Kernel *kernel, uint32_t index, FencePromise wanted, ValueId atomic) {
  ValueId id = kernel->effects.items[index];
  int64_t promise = 0;
  if (kernel_at(kernel, id)->op != OP_SYNC || kernel_site(kernel, id)->sync != SYNC_FENCE ||
      !graph_is_constant(&kernel->graph, kernel_at(kernel, id)->operands[1], &promise))
    return false;
  bool is_for_it =
      promise < PROMISE_OF_NEXT || (index + 1 < kernel->effects.count && kernel->effects.items[index + 1] == atomic);
  return is_for_it && (promise % PROMISE_OF_NEXT == wanted || promise % PROMISE_OF_NEXT >= PROMISE_BOTH);
}

// The access comes before the exit: its own thread fences, or the one that leaves does after a barrier.
static bool is_released(Proofs *proofs, const Turn *turn, const Access *access) {
  Model *model = proofs->model;
  const Kernel *kernel = model->kernel;
  ValueId exit = turn->exit->id;
  // What the arguments must be for any turn to be taken.
  const Term *guard = access->guard;
  TermList conjuncts = term_conjuncts(&turn->entering);
  VEC_EACH (conjunct, conjuncts) {
    if ((*conjunct)->depends == ON_PARAMETER) guard = term_and(&model->terms, guard, *conjunct);
  }
  for (uint32_t i = 0; !access->site->queue && i < kernel->effects.count; i++) {
    ValueId fence = kernel->effects.items[i];
    if (fence < access->id || fence > exit || kernel_at(kernel, fence)->loop != turn->loop ||
        !promises(kernel, i, PROMISE_RELEASE, exit))
      continue;
    const Term *fences = model_guard(model, fence);
    if (implies(proofs, guard, fences) && (implies(proofs, guard, turn->entering) ||
                                           (turn->is_of_block && meet_between(proofs, turn, fence, exit, guard))))
      return true;
    if (turn->is_of_block && implies(proofs, turn->exit->guard, fences) &&
        meet_between(proofs, turn, access->id, fence, guard))
      return true;
  }
  return false;
}

// A fence of the access's thread, or of the entering one before a barrier, keeps it from reading what is stale.
static bool is_acquired(Proofs *proofs, const Turn *turn, const Access *access) {
  Model *model = proofs->model;
  const Kernel *kernel = model->kernel;
  bool is_own = implies(proofs, access->guard, turn->entering);
  for (uint32_t i = 0; i < kernel->effects.count && kernel->effects.items[i] < access->id; i++) {
    ValueId fence = kernel->effects.items[i];
    if (!promises(kernel, i, PROMISE_ACQUIRE, turn->entry->id)) continue;
    bool is_part = fence < turn->entry->id && kernel->effects.items[i + 1] == turn->entry->id &&
                   kernel_at(kernel, kernel_at(kernel, fence)->operands[1])->value >= PROMISE_OF_NEXT;
    if (!is_part && (fence < turn->entry->id || kernel_at(kernel, fence)->loop != turn->loop)) continue;
    if ((is_part || implies(proofs, turn->entering, model_guard(model, fence))) &&
        (is_own || meet_between(proofs, turn, fence, access->id, access->guard)))
      return true;
    if (!is_part && implies(proofs, access->guard, model_guard(model, fence)) &&
        meet_between(proofs, turn, turn->entry->id, fence, access->guard))
      return true;
  }
  return false;
}

// What the first thread has put in a shared variable since it took its ticket, if `load` reads that; else NULL.
static const Term *broadcast_value(Proofs *proofs, const Turn *turn, const Atom *load) {
  Model *model = proofs->model;
  const Access *store = NULL;
  if (load->kind != ATOM_LOAD || load->value <= turn->entry->id ||
      load->value >= model->kernel->graph.instructions.count || load->term != model_value(model, (ValueId)load->value))
    return NULL;
  ValueId id = (ValueId)load->value;
  const Object *cell = kernel_object(model->kernel, id);
  VEC_EACH (access, model->accesses) {
    if (access->id < id && access->object->storage == cell->storage && access->site->kind != ACCESS_LOAD)
      store = access;
  }
  bool is_read = store && cell->space == SPACE_SHARED && !store->loop && !kernel_at(model->kernel, id)->loop &&
                 store->site->kind == ACCESS_STORE && store->site->size == kernel_site(model->kernel, id)->size &&
                 store->offset == load->arguments[0] && !(store->offset->depends & ~(uint32_t)ON_PARAMETER) &&
                 store->guard == turn->entering &&
                 implies(proofs, model_guard(model, id), in_first_thread(model, store->guard));
  return is_read ? model_value(model, kernel_at(model->kernel, store->id)->operands[2]) : NULL;
}

static bool is_in_last_block(Proofs *proofs, const Turn *turn, const Access *access) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  const Term *guard = access->guard, *ticket = model_value(model, turn->entry->id);
  AtomList atoms = {0};
  if (access->id <= turn->entry->id || !(guard->depends & ON_OPAQUE)) return false;
  term_atoms(model->arena, guard, ON_OPAQUE, &(Map){0}, &atoms);
  bool is_told = false;
  VEC_EACH (atom, atoms) {
    const Term *value = broadcast_value(proofs, turn, *atom);
    if (value) guard = term_substitute(terms, guard, (*atom)->term, value);
    is_told |= value != NULL;
  }
  return (is_told || implies(proofs, guard, turn->entering)) && term_mentions(terms, guard, ticket) &&
         implies(proofs, guard, term_not(terms, term_less(terms, ticket, turn->number)));
}

static bool is_inside(Proofs *proofs, const Turn *turn, const Access *access) {
  return access->id > turn->entry->id && access->id < turn->exit->id && access->loop != turn->entry->loop &&
         graph_loop_within(&proofs->model->kernel->graph, access->loop, turn->loop) &&
         implies(proofs, access->guard,
                 turn->is_of_block ? in_first_thread(proofs->model, turn->entering) : turn->entering) &&
         is_released(proofs, turn, access) && is_acquired(proofs, turn, access);
}

// Whether two blocks that agree on the word, and on `number` if it is not NULL, agree on their ids along these axes.
static bool tells_blocks_apart(Proofs *proofs, const Turn *turn, const Term *number, uint32_t axes) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  View *first = proofs_view(proofs, ON_FIRST, RELATION_OTHER_BLOCK, 0, 0),
       *second = proofs_view(proofs, ON_SECOND, RELATION_OTHER_BLOCK, 0, 0);
  const Term *same = terms->one, *same_ids = terms->one;
  const Term *parts[] = {turn->entry->offset, number ? number : terms->zero};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    same = term_and(terms, same, term_equal(terms, view_term(first, parts[i]), view_term(second, parts[i])));
  for (int axis = 0; axis < 3; axis++) {
    if (axes & (uint32_t)ON_BLOCK_X << axis)
      same_ids =
          term_and(terms, same_ids,
                   term_equal(terms, view_term(first, model->block[axis]), view_term(second, model->block[axis])));
  }
  return implies(
      proofs,
      term_and(terms, same, term_and(terms, view_term(first, turn->entering), view_term(second, turn->entering))),
      same_ids);
}

static const Term *stored_by(Model *model, const Access *access) {
  return model_value(model, kernel_at(model->kernel, access->id)->operands[2]);
}

static bool counts_one(Model *model, const Access *access) {
  return access->site->kind == ACCESS_ATOMIC &&
         (access->site->atomic == ATOMIC_INCREMENT ||
          (access->site->atomic == ATOMIC_ADD && stored_by(model, access) == model->terms.one));
}

static bool sets(Model *model, const Access *access, const Term *value) {
  return access->site->kind == ACCESS_ATOMIC && access->site->atomic == ATOMIC_EXCHANGE &&
         stored_by(model, access) == value;
}

static bool read_ticket(Proofs *proofs, Turn *turn) {
  Model *model = proofs->model;
  const Term *blocks = model->terms.one;
  uint32_t axes = turn->entry->offset->depends;
  for (int axis = 0; axis < 3; axis++) {
    if (!(axes & (uint32_t)ON_BLOCK_X << axis)) blocks = term_multiply(&model->terms, blocks, model->grid[axis]);
  }
  turn->exit = turn->entry;
  turn->number = term_offset(&model->terms, blocks, -1);
  return turn->is_of_block && counts_one(model, turn->entry) && tells_blocks_apart(proofs, turn, NULL, axes);
}

// The number that a loop spins for its only access to read; or NULL.
static const Term *awaited_number(Proofs *proofs, const Turn *turn) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  const Term *again = model_value(model, kernel_loop(model->kernel, turn->entry->loop)->again),
             *read = model_value(model, turn->entry->id), *number = NULL;
  TermList tests = term_conjuncts(&again);
  VEC_EACH (test, tests) {
    const Atom *passes = term_as_atom(term_not(terms, *test));
    if (!((*test)->depends & (ON_OPAQUE | ON_COUNTER)) && implies(proofs, turn->entering, *test)) continue;
    if (number || !passes || passes->kind != ATOM_ZERO) return NULL;
    number = term_subtract(terms, read, passes->arguments[0]);
    if (number->depends & ON_OPAQUE) number = term_add(terms, read, passes->arguments[0]);
  }
  return number && !(number->depends & (ON_OPAQUE | ON_COUNTER | ON_THREAD)) ? number : NULL;
}

static bool read_section(Proofs *proofs, Turn *turn) {
  Model *model = proofs->model;
  const Access *entry = turn->entry;
  for (const Access *next = model->accesses.items + model->accesses.count; --next > entry;) {
    if (next->object->storage == entry->object->storage && next->site->kind != ACCESS_LOAD) turn->exit = next;
  }
  const Access *exit = turn->exit;
  turn->number = exit ? awaited_number(proofs, turn) : NULL;
  if (!turn->number || exit->offset != entry->offset || exit->loop != turn->loop || exit->site->scope != SCOPE_GRID ||
      !implies(proofs, exit->guard, turn->entering))
    return false;
  const Term *zero = model->terms.zero, *stored = stored_by(model, entry);
  turn->kind = entry->site->atomic == ATOMIC_LOAD ? TURN_SEMAPHORE : TURN_LOCK;
  if (turn->kind == TURN_SEMAPHORE)
    return turn->is_of_block && !turn->loop &&
           (counts_one(model, exit) || sets(model, exit, term_offset(&model->terms, turn->number, 1))) &&
           tells_blocks_apart(proofs, turn, turn->number, ON_BLOCK);
  bool takes = entry->site->atomic == ATOMIC_EXCHANGE ||
               (entry->site->atomic == ATOMIC_COMPARE_EXCHANGE &&
                model_value(model, kernel_at(model->kernel, entry->id)->operands[3]) == zero);
  return takes && turn->number == zero && term_is_constant(stored) && stored != zero && sets(model, exit, zero);
}

// A plain store to the word would be a race of its own, but an atomic would not. The last block may reset its counter.
static bool keeps_to_protocol(Proofs *proofs, const Turn *turn) {
  VEC_EACH (other, proofs->model->accesses) {
    bool is_stray = other != turn->entry && other != turn->exit &&
                    other->object->storage == turn->entry->object->storage && other->site->kind == ACCESS_ATOMIC &&
                    other->site->atomic != ATOMIC_LOAD;
    if (is_stray &&
        !(turn->kind == TURN_TICKET && other->offset == turn->entry->offset && is_in_last_block(proofs, turn, other)))
      return false;
  }
  return true;
}

void find_turns(Proofs *proofs) {
  Model *model = proofs->model;
  if (!kernel_takes_turns(model->kernel)) return;
  VEC_EACH (entry, model->accesses) {
    if (entry->site->kind != ACCESS_ATOMIC || entry->object->space != SPACE_GLOBAL ||
        entry->site->scope != SCOPE_GRID || entry->site->bulk)
      continue;
    const Loop *spin = kernel_loop(model->kernel, entry->loop);
    Turn turn = {
        .entry = entry, .entering = entry->loop ? model_guard(model, spin->start) : entry->guard, .loop = spin->parent};
    if (entry->offset->depends & ON_OPAQUE && !entry->loop) continue;
    turn.is_of_block =
        !(entry->offset->depends & (ON_THREAD | ON_OPAQUE)) && is_only_first_thread(proofs, turn.entering);
    if ((entry->loop ? read_section : read_ticket)(proofs, &turn) && keeps_to_protocol(proofs, &turn))
      VEC_PUSH(model->arena, proofs->turns, arena_copy(model->arena, &turn, 1, sizeof turn));
  }
}

static bool are_ordered_by(Proofs *proofs, const Turn *turn, const AccessPair *pair) {
  const Access *const *accesses = pair->accesses;
  if (pair->views[0]->relation == RELATION_SAME_BLOCK && turn->is_of_block) return false;
  if (turn->kind != TURN_TICKET) return is_inside(proofs, turn, accesses[0]) && is_inside(proofs, turn, accesses[1]);
  for (int last = 0; last < 2; last++) {
    const Access *other = accesses[!last];
    if (is_in_last_block(proofs, turn, accesses[last]) &&
        (other == turn->entry || is_in_last_block(proofs, turn, other) || is_released(proofs, turn, other)))
      return true;
  }
  return false;
}

bool assume_turns(OverlapQuery *overlap, Conditions *conditions) {
  Proofs *proofs = overlap->proofs;
  const AccessPair *pair = overlap->pair;
  Arena *arena = overlap->model->arena;
  VEC_EACH (each, proofs->turns) {
    const Turn *turn = *each;
    if (pair->accesses[0]->object->space != SPACE_GLOBAL || !are_ordered_by(proofs, turn, pair)) continue;
    const Term *word = turn->entry->offset;
    add_truth(overlap, term_not(overlap->terms, term_equal(overlap->terms, view_term(pair->views[0], word),
                                                           view_term(pair->views[1], word))));
    static const char *const roles[] = {"counter", "lock", "semaphore"};
    assumptions_add(arena, &conditions->assumes,
                    (Assumption){.kind = ASSUMES_DATA,
                                 .text = arena_printf(arena, "the %s in `%s` starts at 0", roles[turn->kind],
                                                      turn->entry->object->name)});
    for (int side = 0; side < 2 && turn->kind == TURN_TICKET; side++) {
      const Access *access = pair->accesses[side];
      if (access->site->kind == ACCESS_LOAD && !access->site->is_volatile && access->id > turn->entry->id &&
          !is_acquired(proofs, turn, access))
        assumptions_add(arena, &conditions->assumes,
                        (Assumption){.kind = ASSUMES_DATA,
                                     .text = "the last block reads nothing stale, though no fence follows its ticket"});
    }
    return conditions->were_used = true;
  }
  return false;
}
