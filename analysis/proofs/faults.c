// From what the interpreter saw to the faults that are reported, each with its witness.
#include "analysis/facts/remedy.h"
#include "analysis/proofs/checker.h"
#include "grammar/base/text.h"

static const char *joined(Arena *arena, AssumptionList assumes, const char *joint) {
  Text text = {.arena = arena};
  VEC_EACH (assumption, assumes) text_printf(&text, "%s%s", text.length ? joint : "", assumption->text);
  return text.bytes;
}

// `remedy` is what a proof needed in order to rule the fault out, if one did.
static void add_fault(Checker *checker, FaultKind kind, const Counterexample *seen, AssumptionList remedy) {
  Arena *arena = checker->arena;
  Fault fault = describe_fault(arena, &checker->witnesses.context, kind, seen);
  if (seen->dependence == DEPENDS_ON_ARGUMENTS && remedy.count) {
    fault.condition = joined(arena, remedy, " and ");
    AssumptionList parts[2] = {0};
    VEC_EACH (part, remedy) VEC_PUSH(arena, parts[part->kind == ASSUMES_LAYOUT || part->kind == ASSUMES_DATA], *part);
    fault.assertion = joined(arena, parts[0], " && ");
    if (fault.assertion) fault.proviso = joined(arena, parts[1], " and ");
  }
  VEC_PUSH(arena, checker->facts->faults, fault);
}

// A replay may have found a certain race between the same two places.
static bool is_listed(const Checker *checker, const Counterexample *seen) {
  const Kernel *kernel = checker->model->kernel;
  const Site *first = kernel_site(kernel, seen->steps[0].instruction),
             *second = kernel_site(kernel, seen->steps[1].instruction);
  VEC_EACH (fault, checker->facts->faults) {
    if (!kernel->has_pending_accesses || fault->kind != FAULT_RACE || fault->condition || !fault->other) continue;
    const Site *own = kernel_site(kernel, fault->instruction), *other = kernel_site(kernel, fault->other);
    if ((own == first && other == second) || (own == second && other == first)) return true;
  }
  return false;
}

static void list_races(Checker *checker) {
  bool *is_noted = ARENA_ARRAY(checker->model->arena, bool, checker->model->kernel->objects.count);
  VEC_EACH (entry, checker->witnesses.collisions) {
    const Collision *collision = *entry;
    uint32_t first = (uint32_t)lesser(collision->groups[0], collision->groups[1]),
             second = (uint32_t)greater(collision->groups[0], collision->groups[1]);
    uint32_t storage = leader(checker, first)->object->storage;
    const PairProof *proof = map_get(&checker->pair_proofs, (uint64_t)first << 32 | second);
    Dependence dependence = collision->race.dependence;
    if (proof && proof->disjointness == DISJOINT_OR_SAME_VALUE) {
      if (collision->overlap.dependence == DEPENDS_ON_NOTHING)
        add_fault(checker, FAULT_SAME_VALUE_WRITE, &collision->overlap, (AssumptionList){0});
      continue;
    }
    // A proof stands against a run that broke a standing assumption, as one whose index overflowed does.
    if (dependence == NOT_OBSERVED || !may_race(checker, storage) || is_listed(checker, &collision->race)) continue;
    // Contents are only chosen for a certain race; for any other, the verdict names the condition on them.
    if (dependence != DEPENDS_ON_NOTHING && collision->race.chooses_contents) continue;
    if (dependence != DEPENDS_ON_NOTHING && (is_noted[storage] || has_sure_race(checker, storage))) continue;
    is_noted[storage] |= dependence != DEPENDS_ON_NOTHING;
    AssumptionList remedy = checker->races[storage].assumes;
    Counterexample race =
        dependence == DEPENDS_ON_NOTHING ? witnesses_clearest(&checker->witnesses, collision) : collision->race;
    if (remedy.count && proof) remedy = conditions_pruned(&checker->proofs, &checker->race_conditions, proof->assumes);
    add_fault(checker, FAULT_RACE, &race, remedy);
  }
}

static AssumptionList remedy_for(Checker *checker, FaultKind kind, const Access *access) {
  if (kind == FAULT_DIVERGENT_BARRIER) return checker->barriers.assumes;
  Model *model = checker->model;
  const Term *(*remedy_of)(Model *, const Access *) =
      kind == FAULT_MISALIGNED ? remedy_for_alignment : remedy_for_overrun;
  if ((kind != FAULT_MISALIGNED && kind != FAULT_OUT_OF_BOUNDS) || !access || !remedy_of(model, access))
    return (AssumptionList){0};
  // Its note stands for all the accesses of the object.
  const Term *condition = model->terms.one;
  VEC_EACH (each, model->accesses) {
    const Term *own = each->object->storage == access->object->storage ? remedy_of(model, each) : NULL;
    if (own) condition = term_and(&model->terms, condition, own);
  }
  TermList conjuncts = term_conjuncts(&condition);
  AssumptionList remedy = {0};
  VEC_EACH (conjunct, conjuncts) {
    Assumption needed = {.kind = ASSUMES_CONDITION, .text = term_text(model->arena, *conjunct)};
    if (!needed.text) return (AssumptionList){0};
    VEC_PUSH(model->arena, remedy, needed);
  }
  return remedy;
}

static void list_violations(Checker *checker) {
  Map noted = {0};
  VEC_EACH (violation, checker->witnesses.violations) {
    const Counterexample *seen = &(*violation)->counterexample;
    const Access *access = checker->witnesses.context.access_of[seen->steps[0].instruction];
    // One note says it for all the accesses of an object.
    uint64_t key = (uint64_t)(access ? access->object->storage : 0) << 8 | (*violation)->kind;
    if (seen->dependence == NOT_OBSERVED || (seen->dependence != DEPENDS_ON_NOTHING && map_get(&noted, key))) continue;
    if (seen->dependence != DEPENDS_ON_NOTHING) map_put(checker->model->arena, &noted, key, seen);
    add_fault(checker, (*violation)->kind, seen, remedy_for(checker, (*violation)->kind, access));
  }
}

void list_faults(Checker *checker) {
  list_races(checker);
  list_violations(checker);
}
