#include "analysis/proofs/contents.h"

#include <string.h>

enum { MOST_BINS = 4096, MAX_CHOSEN = 6 };

static AtomList data_atoms(Model *model, const Term *term) {
  AtomList atoms = {0};
  term_atoms(model->arena, term, ON_DATA, &(Map){0}, &atoms);
  return atoms;
}

static bool is_bin(Model *model, const Access *store) {
  AtomList atoms = data_atoms(model, store->offset);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_TICKET) return false;
  }
  return atoms.count && store->object->space == SPACE_GLOBAL &&
         range_count(store->offset->range) / store->site->size <= MOST_BINS &&
         !(term_part(&model->terms, store->offset, ON_DATA)->count > 1);
}

// The load that the store adds to; or 0.
static ValueId tallied_load(Model *model, const Access *store) {
  const Kernel *kernel = model->kernel;
  const Instruction *own = kernel_at(kernel, store->id), *sum = graph_without_casts(&kernel->graph, own->operands[2]);
  if (store->site->kind != ACCESS_STORE || sum->op != OP_ADD ||
      !((store->offset->depends | store->guard->depends) & ON_DATA))
    return 0;
  const Instruction *old = graph_without_casts(&kernel->graph, sum->operands[0]);
  bool updates = old->op == OP_ACCESS && old->operands[0] == own->operands[0] && old->operands[1] == own->operands[1];
  return updates && (kernel_at(kernel, sum->operands[1])->op == OP_CONSTANT || is_bin(model, store))
             ? (ValueId)(old - kernel_at(kernel, 0))
             : 0;
}

bool is_tally(Model *model, const Access *store) {
  // A test for equality may elect one thread, as in `if (owner[bin] == threadIdx.x)`.
  AtomList atoms = tallied_load(model, store) ? data_atoms(model, store->guard) : (AtomList){0};
  VEC_EACH (atom, atoms) {
    bool is_of_data_alone = (*atom)->kind == ATOM_ZERO && (*atom)->arguments[0]->count == 1;
    if (((*atom)->kind == ATOM_ZERO && !is_of_data_alone) || (*atom)->kind == ATOM_TICKET) return false;
  }
  return tallied_load(model, store) && !((store->offset->depends | store->guard->depends) & ON_UNKNOWN);
}

bool are_one_tally(Model *model, const Access *first, const Access *second) {
  const Access *store = first->site->kind == ACCESS_STORE ? first : second, *load = store == first ? second : first;
  ValueId own = is_tally(model, store) ? tallied_load(model, store) : 0;
  return own && kernel_site(model->kernel, own) == load->site;
}

// Whether all that it asks of the data is which of two keys is larger, as a step of a sort does.
static bool only_compares_keys(Model *model, const Term *guard) {
  AtomList atoms = data_atoms(model, guard);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind != ATOM_NONNEGATIVE && (*atom)->kind != ATOM_ZERO) continue;
    uint32_t keys = 0;
    TERM_EACH (summand, (*atom)->arguments[0]) keys += summand->product->atoms[0]->kind == ATOM_LOAD;
    if (keys && (keys != 2 || (*atom)->kind == ATOM_ZERO)) return false;
  }
  return atoms.count && !(guard->depends & ON_UNKNOWN);
}

// Whether the threads of a block store to each bin that the atomic may pick, as they do to clear a histogram.
static bool covers_bins(Model *model, const Access *store, const Access *atomic) {
  const Kernel *kernel = model->kernel;
  Range bins = atomic->offset->range;
  int64_t size = store->site->size;
  if (atomic->site->kind != ACCESS_ATOMIC || store->site->kind != ACCESS_STORE || atomic->site->size != size ||
      !(atomic->offset->depends & ON_DATA) || store->offset->depends != ON_THREAD_X ||
      range_count(bins) / size >= kernel_threads(kernel) || !kernel_knows_warps(kernel))
    return false;
  TermList conjuncts = term_conjuncts(&store->guard);
  VEC_EACH (conjunct, conjuncts) {
    if (((*conjunct)->depends & ON_THREAD) && ((*conjunct)->depends & ~(uint32_t)ON_THREAD)) return false;
    if (((*conjunct)->depends & ON_OPAQUE) && !term_implies(atomic->guard, *conjunct)) return false;
  }
  Map covered = {0};
  for (uint32_t warp = 0; warp < kernel_warps(kernel); warp++) {
    LaneQuery query = {warp, model_possible_lanes(model, store->guard, warp), 0};
    LaneSplit split;
    if (query.lanes && (!model_split_lanes(model, store->offset, query, &split) || split.shared.modulus)) return false;
    for (uint64_t lanes = query.lanes; lanes; lanes &= lanes - 1) {
      int64_t offset = split.lanes[__builtin_ctzll(lanes)] + split.shared.residue;
      if (offset >= bins.low && offset <= bins.high && (offset - bins.low) % size == 0)
        map_put(model->arena, &covered, (uint64_t)(offset - bins.low) + 1, store);
    }
  }
  return covered.count > (bins.high - bins.low) / size;
}

bool clears_bins(Model *model, const Access *first, const Access *second) {
  return first->object->space == SPACE_SHARED &&
         (covers_bins(model, first, second) || covers_bins(model, second, first));
}

// In global memory, a scatter may well go to another part of the buffer than the one that is read.
bool may_be_led_to(Model *model, const Access *led, const Access *fixed) {
  if (led->object->space == SPACE_SHARED && covers_bins(model, fixed, led)) return true;
  if ((fixed->offset->depends | fixed->guard->depends) & ON_OPAQUE) return false;
  if (led->object->space == SPACE_SHARED)
    return (led->offset->depends & ON_OPAQUE) || only_compares_keys(model, led->guard);
  return (led->offset->depends & ON_OPAQUE) == ON_DATA && led->site->kind == ACCESS_LOAD &&
         led->object->kind != OBJECT_LOADED;
}

bool is_placed_by_ticket(Model *model, const Access *store, bool in_one_block) {
  const Term *data = term_part(&model->terms, store->offset, ON_OPAQUE);
  const Atom *ticket =
      data->count == 1 && data->summands[0].product->degree == 1 ? data->summands[0].product->atoms[0] : NULL;
  if (!ticket || ticket->kind != ATOM_TICKET || (store->guard->depends & ON_OPAQUE)) return false;
  ValueId draw = (ValueId)ticket->value;
  const Term *amount = model_value(model, kernel_at(model->kernel, draw)->operands[2]);
  VEC_EACH (other, model->accesses) {
    bool counts =
        other->object->storage == kernel_object(model->kernel, draw)->storage && other->site->kind != ACCESS_LOAD;
    if (counts && other->id != draw) return false;
  }
  return !(amount->depends & (ON_OPAQUE | ON_PARAMETER)) && term_is_constant(ticket->arguments[0]) &&
         (in_one_block || kernel_object(model->kernel, draw)->space == SPACE_SHARED);
}

static const Access *input_load(Model *model, const Atom *atom) {
  VEC_EACH (access, model->accesses) {
    if (access->site->kind == ACCESS_LOAD && access->object->space != SPACE_SHARED &&
        !model->written[access->object->storage] && kernel_at(model->kernel, access->id)->type != SCALAR_VOID &&
        model_value(model, access->id) == atom->term)
      return access;
  }
  return NULL;
}

void add_chosen_contents(Arena *arena, const RunContext *context, const Counterexample *counterexample,
                         const ThreadStep *step, Witness *witness) {
  Model *model = context->model;
  const Access *access = context->access_of[step->instruction];
  AtomList atoms = data_atoms(model, access->offset->depends & ON_DATA ? access->offset : access->guard);
  for (uint32_t i = 0, added = 0; i < atoms.count && added < MAX_CHOSEN; i++) {
    const Access *load = atoms.items[i]->kind == ATOM_LOAD ? input_load(model, atoms.items[i]) : NULL;
    int64_t offset = 0;
    if (!load || !term_value_at(context->valuations, counterexample->values, &step->point, load->offset, &offset))
      continue;
    Scalar type = kernel_at(model->kernel, load->id)->type;
    int64_t value = machine_input(counterexample->fill, type, load->object->storage, offset);
    if (scalar_is_float(type) && counterexample->fill == FILL_MIXED) continue;
    NamedValue chosen = {element_text(arena, load->object, offset - load->object->start),
                         scalar_is_float(type) ? (int64_t)scalar_to_double(value) : value};
    bool is_new = true;
    VEC_EACH (known, witness->values) is_new &= strcmp(known->name, chosen.name) != 0;
    if (is_new) VEC_PUSH(arena, witness->values, chosen);
    added++;
  }
}
