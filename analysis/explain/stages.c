// Double and circular buffers: a loop that stores to one part of a buffer and loads from another, round and round.
#include "analysis/explain/draft.h"
#include "grammar/base/text.h"

enum { MAX_STAGES = 16, MAX_PARTNERS = 64 };

typedef struct {
  uint32_t count;              // 0 if the access goes through no stages
  const Term *counter, *bytes; // from one stage to the next
  uint32_t order[MAX_STAGES];  // the stage of each trip
} Cycle;

// `trip % 4` beside `trip / 4` splits the loop instead.
static const Atom *find_phase(AtomList atoms) {
  VEC_EACH (each, atoms) {
    const Atom *atom = *each;
    bool is_phase = atom->kind == ATOM_MODULO && atom->depends == ON_COUNTER && term_is_constant(atom->arguments[1]) &&
                    atom->arguments[1]->constant <= MAX_STAGES && atom->arguments[0]->count == 1 &&
                    atom->arguments[0]->depth == 1;
    VEC_EACH (other, atoms)
      is_phase = is_phase && !((*other)->kind == ATOM_DIVIDE && (*other)->arguments[0] == atom->arguments[0]);
    if (is_phase) return atom;
  }
  return NULL;
}

// Ranks the offsets of the trips. False unless they are all apart, in an order that is known.
static bool order_stages(Terms *terms, const Term *const *offsets, Cycle *cycle) {
  const Term *ranked[MAX_STAGES];
  for (uint32_t trip = 0; trip < cycle->count; trip++) {
    for (uint32_t other = 0; other < cycle->count; other++) {
      Range gap = term_subtract(terms, offsets[trip], offsets[other])->range;
      if (other != trip && gap.low <= 0 && gap.high >= 0) return false;
      cycle->order[trip] += gap.low > 0;
    }
    ranked[cycle->order[trip]] = offsets[trip];
  }
  cycle->bytes = term_subtract(terms, ranked[1], ranked[0]);
  return true;
}

static Cycle cycle_of(Model *model, const Access *access) {
  Terms *terms = &model->terms;
  AtomList atoms = {0};
  if (access->offset->depth > 1) term_atoms(model->arena, access->offset, ON_COUNTER, &(Map){0}, &atoms);
  const Atom *phase = find_phase(atoms);
  if (!phase) return (Cycle){0};
  Cycle cycle = {.count = (uint32_t)phase->arguments[1]->constant,
                 .counter = phase->arguments[0]->summands[0].product->atoms[0]->term};
  const Term *cycling = terms->zero, *offsets[MAX_STAGES];
  TERM_EACH (summand, access->offset) {
    const Term *part = term_of_summand(terms, *summand);
    if (term_mentions(terms, part, phase->term)) cycling = term_add(terms, cycling, part);
  }
  for (uint32_t trip = 0; trip < cycle.count; trip++)
    offsets[trip] = term_substitute(terms, cycling, cycle.counter, term_constant(terms, trip));
  return cycle.count > 1 && order_stages(terms, offsets, &cycle) && is_fixed(cycle.bytes) ? cycle : (Cycle){0};
}

// The cycle of an access of the other kind to the same buffer, in the same loop.
static Cycle partner_of(Model *model, const Access *access, const Cycle *own) {
  int tried = 0;
  VEC_EACH (other, model->accesses) {
    if (other->object->storage != access->object->storage || !(other->offset->depends & ON_COUNTER) ||
        (other->site->kind == ACCESS_LOAD) == (access->site->kind == ACCESS_LOAD) || ++tried > MAX_PARTNERS)
      continue;
    Cycle cycle = cycle_of(model, other);
    if (cycle.count == own->count && cycle.counter == own->counter && cycle.bytes == own->bytes) return cycle;
  }
  return (Cycle){0};
}

void explain_stage(Draft *draft, const Access *access) {
  Cycle own = cycle_of(draft->model, access), partner = own.count ? partner_of(draft->model, access, &own) : own;
  if (!partner.count) return;
  const Cycle *loads = access->site->kind == ACCESS_LOAD ? &own : &partner, *stores = loads == &own ? &partner : &own;
  uint32_t lead = 0;
  while (loads->order[lead] != stores->order[0]) lead++;
  Text text = {.arena = draft->model->arena};
  for (uint32_t trip = 0; trip < own.count; trip++) text_printf(&text, "%u, ", own.order[trip]);
  if (own.count == 2)
    text_add(&text, "… of a double buffer");
  else
    text_printf(&text, "… of a circular buffer of %u", own.count);
  text_printf(&text, ", %s B apart; ", draft_text(draft, own.bytes));
  if (lead)
    text_printf(&text, "the stores run %u trip%s ahead of the loads", lead, lead > 1 ? "s" : "");
  else
    text_add(&text, "each trip loads the stage that it stores");
  draft_add_idiom(draft, IDIOM_STAGE, "stage %s", text.bytes);
}
