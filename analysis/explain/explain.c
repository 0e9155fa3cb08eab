// Puts an explanation together from its parts.
#include "analysis/explain/draft.h"
#include "analysis/facts/pattern.h"
#include "grammar/base/text.h"

#include <string.h>

enum { SPELLING_STEPS = 256, MAX_DEFINITIONS = 8 };

Explainer *explainer_create(Arena *arena, Model *model, Model *exact) {
  Explainer *explainer = ARENA_NEW(model->arena, Explainer);
  *explainer = (Explainer){.arena = arena,
                           .model = model,
                           .names = names_by_instruction(model),
                           .unclamped = ARENA_ARRAY(model->arena, const Term *, model->accesses.count),
                           .guards = exact ? guard_prover_create(exact) : NULL};
  return explainer;
}

const char *draft_text(const Draft *draft, const Term *term) {
  const char *text = term_text(draft->model->arena, term);
  return text ? text : "…";
}

void draft_add_idiom(Draft *draft, IdiomKind kind, const char *format, ...) {
  VEC_PUSH(draft->arena, draft->result->idioms, (Idiom){kind, FORMATTED(draft->arena, format)});
}

void draft_open(Draft *draft, Explainer *explainer, ValueId effect) {
  Model *model = explainer->model;
  *draft = (Draft){.explainer = explainer,
                   .arena = explainer->arena,
                   .model = model,
                   .terms = &model->terms,
                   .result = ARENA_NEW(explainer->arena, Explanation),
                   .condition = kernel_at(model->kernel, effect)->guard,
                   .loop = kernel_at(model->kernel, effect)->loop,

                   .spelling_budget = SPELLING_STEPS};
}

static const char *bound_text(const Draft *draft, const Term *bound) {
  return bound ? term_text(draft->arena, bound) : NULL;
}

// Bounds may go through the user's variables only if expanding those gives exactly the real term.
static Profile profile_of(Draft *draft, const Term *real, const Term *spelled) {
  const Term *bounded = expand(draft, spelled) == term_recombine(draft->terms, real) ? spelled : real;
  const Atom *atom = term_as_atom(spelled);
  return (Profile){.formula = atom && atom->kind == ATOM_UNKNOWN ? NULL : term_text(draft->arena, spelled),
                   .low = bound_text(draft, draft_bound(draft, bounded, -1)),
                   .high = bound_text(draft, draft_bound(draft, bounded, 1)),
                   .modulus = real->congruence.modulus,
                   .residue = real->congruence.residue,
                   .uniform = model_scope(draft->model, real)};
}

static void add_definitions(Draft *draft) {
  Model *model = draft->model;
  int axis = pattern_lane_axis(model->kernel);
  AtomList atoms = {0};
  Map seen = {0};
  term_atoms(model->arena, draft->formulas.items[0], ON_PLACEHOLDER, &seen, &atoms);
  for (uint32_t i = 0; i < atoms.count && draft->result->definitions.count < MAX_DEFINITIONS; i++) {
    const Name *name = name_defined(draft, atoms.items[i]);
    if (!name) continue;
    Definition definition = {arena_strdup(draft->arena, name->text),
                             profile_of(draft, model_exact(model, name->id), name->formula),
                             describe_step(draft, model_value(model, name->id), model->thread[axis],
                                           model->kernel->positions->thread[axis])};
    VEC_PUSH(draft->arena, draft->result->definitions, definition);
    VEC_PUSH(model->arena, draft->formulas, name->formula);
    term_atoms(model->arena, name->formula, ON_PLACEHOLDER, &seen, &atoms);
  }
}

// A real value where one unrolled trip uses it.
typedef struct {
  const Term *value, *guard;
} Use;

typedef VEC(Use) UseList;

static const Term *bound_of_all(Draft *draft, UseList uses, int sign) {
  const Term *loosest = NULL;
  for (uint32_t i = 0; i < uses.count && (loosest || !i); i++) {
    draft->guard = uses.items[i].guard;
    const Term *own = draft_bound(draft, uses.items[i].value, sign);
    loosest = own && loosest ? term_extreme(draft->terms, sign > 0 ? ATOM_MAX : ATOM_MIN, loosest, own) : own;
  }
  draft->guard = uses.items[0].guard;
  return loosest;
}

// The rest of the explanation is of the first trip, but the range, the residue and the uniformity cover them all.
static void cover_unrolled_trips(Draft *draft, UseList uses) {
  Terms *terms = draft->terms;
  Profile *profile = &draft->result->profile;
  const Term *step = term_subtract(terms, uses.items[1].value, draft->value);
  Congruence congruence = draft->value->congruence;
  for (const Use *use = uses.items + 1; use < uses.items + uses.count; use++) {
    if (step != term_subtract(terms, use->value, use[-1].value)) step = NULL;
    congruence = congruence_union(congruence, use->value->congruence);
    if (profile->uniform != SCOPE_THREAD)
      profile->uniform = (Scope)lesser(profile->uniform, model_scope(draft->model, use->value));
  }
  profile->low = bound_text(draft, bound_of_all(draft, uses, -1));
  profile->high = bound_text(draft, bound_of_all(draft, uses, 1));
  profile->modulus = congruence.modulus;
  profile->residue = congruence.residue;
  if (step != terms->zero)
    VEC_PUSH(draft->arena, draft->result->steps,
             (AxisStep){.along = "the unrolled loop",
                        .amount = step && is_fixed(step) ? term_text(draft->arena, step) : NULL,
                        .is_loop = true});
  draft_add_idiom(draft, IDIOM_UNROLLED, "the formula, its steps and its guards are those of the first of %u trips",
                  uses.count);
}

// `spelled` is the value of the first use.
static void draft_uses(Draft *draft, UseList uses, const Term *spelled) {
  if (!uses.count) return;
  draft->value = uses.items[0].value;
  draft->guard = uses.items[0].guard;
  draft->result->profile = profile_of(draft, draft->value, spelled);
  VEC_PUSH(draft->model->arena, draft->formulas, spelled);
  add_definitions(draft);
  explain_steps(draft);
  explain_splits(draft);
  explain_merges(draft);
  if (uses.count > 1) cover_unrolled_trips(draft, uses);
  if (draft->explainer->guards) explain_guards(draft);
}

// NULL unless only a constant is left over, as for a member of a struct.
static const Term *in_units(Terms *terms, const Term *bytes, uint32_t unit) {
  const Term *index = NULL, *rest = NULL;
  term_split(terms, bytes, term_constant(terms, unit), &index, &rest);
  return term_is_constant(rest) ? index : NULL;
}

static UseList indices_of(Draft *draft, AccessGroup group, uint32_t unit) {
  UseList indices = {0};
  VEC_EACH (access, group) {
    const Term *index =
        in_units(draft->terms, term_offset(draft->terms, (*access)->offset, -(*access)->object->start), unit);
    if (!index) return (UseList){0};
    VEC_PUSH(draft->model->arena, indices, (Use){index, (*access)->guard});
  }
  return indices;
}

// A `char *` is mostly cast to something wider, so the access's own size is the better unit.
uint32_t usual_unit(const Access *access) {
  return access->object->element_size > 1 ? access->object->element_size : access->site->size;
}

const Term *spell_index(Draft *draft, const Access *access, uint32_t unit) {
  return in_units(draft->terms, spell(draft, kernel_at(draft->model->kernel, access->id)->operands[1]), unit);
}

const Explanation *explain_access(Explainer *explainer, AccessGroup group) {
  const Access *access = group.items[0];
  Draft draft;
  draft_open(&draft, explainer, access->id);
  const uint32_t units[] = {usual_unit(access), access->site->size, 1};
  UseList indices = {0};
  for (size_t i = 0; !indices.items; i++) indices = indices_of(&draft, group, draft.result->unit = units[i]);
  const Term *spelled = spell_index(&draft, access, draft.result->unit);
  draft_uses(&draft, indices, spelled ? spelled : indices.items[0].value);
  explain_halo(&draft, access);
  explain_stage(&draft, access);
  return draft.result;
}

// Where a loop's variable is declared, the reader wants all its values and not the first. 0 if `mark` is no such place.
static ValueId variable_started_by(const Kernel *kernel, ValueId mark, const char *text) {
  const Instruction *marking = kernel_at(kernel, mark);
  for (uint32_t loop = 1; kernel_site(kernel, mark)->kind == ACCESS_STORE && loop < kernel->graph.loops.count; loop++) {
    ValueId id = kernel_loop_variable(kernel, loop);
    const Instruction *variable = kernel_at(kernel, id);
    if (id > mark && kernel_loop(kernel, loop)->parent == marking->loop &&
        variable->operands[0] == marking->operands[0] && variable->text && strcmp(variable->text, text) == 0)
      return id;
  }
  return 0;
}

const Explanation *explain_marks(Explainer *explainer, ValueList marks, const char *text) {
  Model *model = explainer->model;
  const Kernel *kernel = model->kernel;
  Draft draft;
  draft_open(&draft, explainer, marks.items[0]);
  ValueId variable = marks.count == 1 ? variable_started_by(kernel, marks.items[0], text) : 0;
  UseList uses = {0};
  VEC_EACH (mark, marks) {
    const Term *value = model_exact(model, variable ? variable : kernel_at(kernel, *mark)->operands[0]),
               *guard = model_guard(model, *mark);
    if (variable) {
      draft.loop = kernel_at(kernel, variable)->loop;
      // Every trip that does anything goes round again only if the test comes first.
      const LoopModel *loop = model_loop(model, draft.loop);
      if (loop->tests_first && loop->passes_exact) guard = model_value(model, kernel_loop(kernel, draft.loop)->again);
    }
    VEC_PUSH(model->arena, uses, (Use){term_given(&model->terms, value, guard), guard});
  }
  draft_uses(&draft, uses, spell_out(&draft, variable ? variable : kernel_at(kernel, marks.items[0])->operands[0]));
  return draft.result;
}
