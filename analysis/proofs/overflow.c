// 32-bit indices that wrap on their way to a global address. Where the sizes are not known, all of them grow together
// until an index wraps, so that a row's length or the number of rows stays small beside their product.
#include "analysis/proofs/checker.h"
#include "analysis/proofs/climb.h"
#include "analysis/proofs/narrow_parts.h"
#include "analysis/proofs/spot_check.h"

enum {
  SMALLEST_SIZE = 64,
  USUAL_SIZE = 1024, // at which indices are compared
  SIZE_STEP = 4,
  MUCH_SMALLER = 8,
};
#define LARGEST_SIZE ((int64_t)1 << 34)
// No device holds more, so an index that wraps later than this is no reason to warn.
#define LARGEST_BUFFER_BYTES ((int64_t)1 << 38)

// How far the accesses of a group go at the usual size.
typedef struct {
  bool is_measured;
  int64_t bytes;
  uint64_t variables; // a bit for each id and loop that they vary with
} Extent;

typedef struct {
  Checker *checker;
  Model *model;
  Climber *climber;
  Extent *extents;   // by group
  bool *is_reported; // by instruction: the first product of a part
} Finder;

// A part of one group's address.
typedef struct {
  uint32_t group;
  const Access *access;
  NarrowPart part;
  const Term *index;
  int64_t limit; // the first value that does not fit
  ValueList products;
} Suspect;

static int64_t climb_at(Finder *finder, Slope slope, int64_t size, bool fits_types) {
  slope.unknowns = valuation_scale(finder->checker->witnesses.context.valuations, size, fits_types);
  slope.data_limit = size;
  return slope.unknowns ? climb(finder->climber, slope) : 0;
}

static int64_t index_at(Finder *finder, const Suspect *suspect, int64_t goal, int64_t size, bool fits_types) {
  return climb_at(finder, (Slope){suspect->access, suspect->part.condition, suspect->index, goal, NULL, 0}, size,
                  fits_types);
}

static AtomList atoms_of(Model *model, const Term *term, uint32_t mask) {
  AtomList atoms = {0};
  term_atoms(model->arena, term, mask, &(Map){0}, &atoms);
  return atoms;
}

static uint64_t variables_of(Model *model, const Term *term) {
  uint64_t variables = term->depends & (ON_THREAD | ON_BLOCK);
  AtomList atoms = atoms_of(model, term, ON_COUNTER);
  VEC_EACH (atom, atoms) variables |= (*atom)->kind == ATOM_COUNTER ? (uint64_t)ON_COUNTER << (*atom)->value % 56 : 0;
  return variables;
}

static int64_t extent_bytes(Finder *finder, uint32_t group) {
  Extent *extent = &finder->extents[group];
  const Access *access = leader(finder->checker, group);
  if (!extent->is_measured)
    extent->bytes = climb_at(finder, (Slope){access, finder->model->terms.one, access->offset, INT64_MAX, NULL, 0},
                             USUAL_SIZE, false);
  extent->is_measured = true;
  return extent->bytes;
}

static int64_t element_bytes(const Access *access) {
  return access->object->element_size ? access->object->element_size : access->site->size;
}

// As a buffer of partial sums does.
static bool has_one_element_per_block(Model *model, const Term *offset) {
  AtomList atoms = atoms_of(model, offset, ON_PARAMETER);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_PARAMETER && model->kernel->unknowns.items[(*atom)->value].kind != UNKNOWN_GRID)
      return false;
  }
  return !(offset->depends & (ON_THREAD | ON_COUNTER | ON_OPAQUE));
}

// As `mean[row]` is beside `x[row * n + i]`: another buffer is far larger, and has its axes and more.
static bool is_small_space(Finder *finder, uint32_t group) {
  Checker *checker = finder->checker;
  uint64_t own = finder->extents[group].variables;
  int64_t elements = extent_bytes(finder, group) / element_bytes(leader(checker, group));
  for (uint32_t other = 0; other < checker->facts->accesses.count; other++) {
    uint64_t variables = finder->extents[other].variables;
    if (variables != own && (variables & own) == own &&
        leader(checker, other)->object != leader(checker, group)->object &&
        extent_bytes(finder, other) / element_bytes(leader(checker, other)) / MUCH_SMALLER > elements)
      return true;
  }
  return has_one_element_per_block(finder->model, leader(checker, group)->offset);
}

// Whether the source gives all that decides how far the index goes.
static bool has_known_sizes(Model *model, const Suspect *suspect) {
  uint32_t depends = suspect->index->depends | suspect->access->guard->depends | suspect->part.condition->depends;
  for (int axis = 0; axis < 3; axis++)
    depends |= depends & (uint32_t)ON_BLOCK_X << axis ? model->grid[axis]->depends : 0;
  for (uint32_t loop = suspect->access->loop; loop; loop = kernel_loop(model->kernel, loop)->parent) {
    const LoopModel *trips = model_loop(model, loop);
    if (!trips->passes) return false;
    depends |= trips->passes->depends;
  }
  return !(depends & (ON_PARAMETER | ON_OPAQUE));
}

// An `int` argument that the host computes from the sizes would have wrapped before the kernel started.
static bool arguments_fit(Finder *finder) {
  const Kernel *kernel = finder->model->kernel;
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *argument = kernel_at(kernel, id);
    if (argument->op != OP_PARAMETER || (argument->type != SCALAR_I32 && argument->type != SCALAR_U32)) continue;
    int64_t value = climber_value(finder->climber, model_value(finder->model, id));
    if (value > 0 && scalar_wrap(argument->type, value) != value) return false;
  }
  return true;
}

// The index where it first wraps as the sizes grow, or 0.
static int64_t grow_until_it_wraps(Finder *finder, const Suspect *suspect, bool fits_types) {
  for (int64_t size = SMALLEST_SIZE; size <= LARGEST_SIZE; size *= SIZE_STEP) {
    int64_t index = index_at(finder, suspect, suspect->limit, size, fits_types);
    if (index >= suspect->limit) return !fits_types || arguments_fit(finder) ? index : 0;
  }
  return 0;
}

// The product that is most to blame is shown first.
static int64_t weight_of(Finder *finder, ValueId product, OverflowCause cause) {
  if (cause == OVERFLOW_NARROWED && !is_wide_by_choice(finder->model->kernel, product)) return -1;
  return climber_value(finder->climber, model_value(finder->model, product));
}

// Describes the point at which the last climb ended.
static void add_overflow(Finder *finder, const Suspect *suspect, OverflowCause cause, int64_t index) {
  Checker *checker = finder->checker;
  Arena *arena = checker->arena;
  const int64_t *unknowns = valuation_of(checker->witnesses.context.valuations, VALUES_SCALED);
  int64_t wrapped = 0;
  if (!wraps_at_spot(finder->model, finder->climber, unknowns, suspect->access, suspect->part.value, &wrapped) ||
      wrapped == index)
    return;
  ThreadStep step = {suspect->access->id, climber_point(finder->climber),
                     climber_value(finder->climber, suspect->access->offset)};
  Counterexample seen = {.values = VALUES_SCALED, .count = 1, .steps = {step}, .detail = index};
  Overflow overflow = {describe_fault(arena, &checker->witnesses.context, FAULT_INDEX_OVERFLOW, &seen), cause,
                       suspect->part.value, suspect->products, wrapped};
  VEC_DETACH(arena, overflow.products);
  VEC_EACH (product, overflow.products) {
    ValueId first = overflow.products.items[0];
    if (weight_of(finder, *product, cause) <= weight_of(finder, first, cause)) continue;
    overflow.products.items[0] = *product;
    *product = first;
  }
  AtomList atoms = atoms_of(finder->model, suspect->index, ON_DATA);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind >= ATOM_LOAD)
      VEC_PUSH(
          arena, overflow.fault.witness.values,
          (NamedValue){arena_printf(arena, "%s[…]", (*atom)->name), climber_value(finder->climber, (*atom)->term)});
  }
  VEC_PUSH(arena, checker->facts->overflows, overflow);
  finder->is_reported[suspect->products.count ? suspect->products.items[0] : suspect->part.value] = true;
}

static bool is_narrowed(const Kernel *kernel, const Suspect *suspect) {
  VEC_EACH (product, suspect->products) {
    if (is_wide_by_choice(kernel, *product)) return true;
  }
  return false;
}

// In `for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)`, the grid need not grow with n.
static bool only_starts_grid_loop(Model *model, const Suspect *suspect) {
  if ((suspect->index->depends & ON_COUNTER) || !(suspect->access->offset->depends & ON_COUNTER)) return false;
  AtomList atoms = atoms_of(model, suspect->access->offset, ON_PARAMETER);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_PARAMETER && model->kernel->unknowns.items[(*atom)->value].kind == UNKNOWN_GRID)
      return true;
  }
  return false;
}

static void check_unknown_sizes(Finder *finder, const Suspect *suspect, bool has_wide_product, bool is_reported) {
  const Kernel *kernel = finder->model->kernel;
  int64_t reach = suspect->limit * suspect->part.bytes / element_bytes(suspect->access);
  bool may_warn =
      !has_wide_product && suspect->products.count && suspect->limit * suspect->part.bytes < LARGEST_BUFFER_BYTES;
  bool is_late = may_warn && is_widened_by_choice(kernel, suspect->part.value),
       is_cut = may_warn && is_narrowed(kernel, suspect);
  bool is_short = kernel->max_elements > reach;
  if (!kernel->is_explained && (is_reported || !(is_late || is_cut || is_short))) return;
  int64_t usual = index_at(finder, suspect, INT64_MAX, USUAL_SIZE, false),
          larger = index_at(finder, suspect, INT64_MAX, (int64_t)USUAL_SIZE * SIZE_STEP, false);
  if (usual <= 0 || larger / 2 < usual) return;
  bool is_product = larger / SIZE_STEP / 2 > usual,
       is_most = usual >= extent_bytes(finder, suspect->group) / suspect->part.bytes / MUCH_SMALLER;
  if (!(is_product || (is_most && !only_starts_grid_loop(finder->model, suspect))) ||
      is_small_space(finder, suspect->group))
    return;
  int64_t *known_reach = &finder->checker->facts->accesses.items[suspect->group].report.reach;
  if (is_most && !has_wide_product && kernel->is_explained && (!*known_reach || reach < *known_reach))
    *known_reach = reach;
  bool warns = is_most && (is_late || is_cut);
  int64_t index = !is_reported && (is_short || warns) ? grow_until_it_wraps(finder, suspect, !is_short) : 0;
  if (index)
    add_overflow(finder, suspect,
                 is_short ? OVERFLOW_WITHIN_MAXIMUM
                 : is_cut ? OVERFLOW_NARROWED
                          : OVERFLOW_WIDENED_LATE,
                 index);
}

// Those that stay small whatever the sizes are need no cast.
static ValueList large_products(Model *model, ValueId value) {
  ValueList all = summed_products(model, value), large = {0};
  VEC_EACH (product, all) {
    if (model_value(model, *product)->range.high > MAX_TELLING_BOUND) VEC_PUSH(model->arena, large, *product);
  }
  return large;
}

// An address below its buffer follows from the overflow, and is no fault of its own.
static void forget_overruns(Checker *checker, const Site *site) {
  Facts *facts = checker->facts;
  uint32_t kept = 0;
  VEC_EACH (fault, facts->faults) {
    if (fault->kind != FAULT_OUT_OF_BOUNDS || fault->offset >= 0 ||
        kernel_site(checker->model->kernel, fault->instruction) != site)
      facts->faults.items[kept++] = *fault;
  }
  facts->faults.count = kept;
}

static void check_group(Finder *finder, uint32_t group) {
  Model *model = finder->model;
  const Access *access = leader(finder->checker, group);
  NarrowParts found = narrow_parts(model, access);
  VEC_EACH (part, found.parts) {
    Suspect suspect = {group,
                       access,
                       *part,
                       model_value(model, part->value),
                       (int64_t)1 << (scalar_is_signed(kernel_at(model->kernel, part->value)->type) ? 31 : 32),
                       {0}};
    if (suspect.index->range.high < suspect.limit || (suspect.index->depends & ON_UNKNOWN)) continue;
    suspect.products = large_products(model, part->value);
    bool is_reported = finder->is_reported[suspect.products.count ? suspect.products.items[0] : part->value];
    if (!has_known_sizes(model, &suspect)) {
      check_unknown_sizes(finder, &suspect, found.has_wide_product, is_reported);
      continue;
    }
    int64_t index = index_at(finder, &suspect, suspect.limit, 1, true);
    if (index < suspect.limit) continue;
    if (!is_reported) add_overflow(finder, &suspect, OVERFLOW_AT_KNOWN_SIZES, index);
    forget_overruns(finder->checker, access->site);
  }
}

void find_overflows(Checker *checker) {
  Model *model = checker->model;
  uint32_t groups = checker->facts->accesses.count;
  Finder finder = {checker, model, climber_create(model), ARENA_ARRAY(model->arena, Extent, groups),
                   ARENA_ARRAY(model->arena, bool, model->kernel->graph.instructions.count)};
  for (uint32_t group = 0; group < groups; group++) {
    if (leader(checker, group)->object->space == SPACE_GLOBAL)
      finder.extents[group].variables = variables_of(model, leader(checker, group)->offset);
  }
  for (uint32_t group = 0; group < groups && !is_cancelled(checker); group++) {
    if (leader(checker, group)->object->space == SPACE_GLOBAL) check_group(&finder, group);
  }
}
