// Puts an explanation together from its parts.
#include "analysis/explain/study.h"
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
                           .judge = exact ? judge_create(exact) : NULL};
  return explainer;
}

const char *study_text(const Study *study, const Term *term) {
  const char *text = term_text(study->model->arena, term);
  return text ? text : "…";
}

void study_add_idiom(Study *study, IdiomKind kind, const char *format, ...) {
  Text text = {.arena = study->arena};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&text, format, arguments);
  va_end(arguments);
  VEC_PUSH(study->arena, study->result->idioms, (Idiom){kind, text.bytes});
}

void study_open(Study *study, Explainer *explainer, ValueId effect) {
  Model *model = explainer->model;
  *study = (Study){.explainer = explainer,
                   .arena = explainer->arena,
                   .model = model,
                   .terms = &model->terms,
                   .result = ARENA_NEW(explainer->arena, Explanation),
                   .condition = kernel_at(model->kernel, effect)->guard,
                   .loop = kernel_at(model->kernel, effect)->loop,

                   .spelling_budget = SPELLING_STEPS};
}

static const char *bound_text(const Study *study, const Term *bound) {
  return bound ? term_text(study->arena, bound) : NULL;
}

// Names hide nothing from the bounds unless they stand for exactly the real term.
static Profile profile_of(Study *study, const Term *real, const Term *spelled) {
  const Term *bounded = expand(study, spelled) == term_recombine(study->terms, real) ? spelled : real;
  const Atom *atom = term_as_atom(spelled);
  return (Profile){.formula = atom && atom->kind == ATOM_UNKNOWN ? NULL : term_text(study->arena, spelled),
                   .low = bound_text(study, study_bound(study, bounded, -1)),
                   .high = bound_text(study, study_bound(study, bounded, 1)),
                   .modulus = real->congruence.modulus,
                   .residue = real->congruence.residue,
                   .uniform = model_scope(study->model, real)};
}

static void add_definitions(Study *study) {
  Model *model = study->model;
  int axis = pattern_lane_axis(model->kernel);
  AtomList atoms = {0};
  Map seen = {0};
  term_atoms(model->arena, study->formulas.items[0], ON_PLACEHOLDER, &seen, &atoms);
  for (uint32_t i = 0; i < atoms.count && study->result->definitions.count < MAX_DEFINITIONS; i++) {
    const Name *name = name_defined(study, atoms.items[i]);
    if (!name) continue;
    Definition definition = {arena_strdup(study->arena, name->text),
                             profile_of(study, model_exact(model, name->id), name->formula),
                             describe_step(study, model_value(model, name->id), model->thread[axis],
                                           model->kernel->positions->thread[axis])};
    VEC_PUSH(study->arena, study->result->definitions, definition);
    VEC_PUSH(model->arena, study->formulas, name->formula);
    term_atoms(model->arena, name->formula, ON_PLACEHOLDER, &seen, &atoms);
  }
}

// A real value where one unrolled trip uses it.
typedef struct {
  const Term *value, *guard;
} Use;

typedef VEC(Use) UseList;

static const Term *bound_of_all(Study *study, UseList uses, int sign) {
  const Term *loosest = NULL;
  for (uint32_t i = 0; i < uses.count && (loosest || !i); i++) {
    study->guard = uses.items[i].guard;
    const Term *own = study_bound(study, uses.items[i].value, sign);
    loosest = own && loosest ? term_extreme(study->terms, sign > 0 ? ATOM_MAX : ATOM_MIN, loosest, own) : own;
  }
  study->guard = uses.items[0].guard;
  return loosest;
}

// The rest of the explanation is of the first trip, but the range, the residue and the uniformity cover them all.
static void cover_unrolled_trips(Study *study, UseList uses) {
  Terms *terms = study->terms;
  Profile *profile = &study->result->profile;
  const Term *step = term_subtract(terms, uses.items[1].value, study->value);
  Congruence congruence = study->value->congruence;
  for (const Use *use = uses.items + 1; use < uses.items + uses.count; use++) {
    if (step != term_subtract(terms, use->value, use[-1].value)) step = NULL;
    congruence = congruence_union(congruence, use->value->congruence);
    if (profile->uniform != SCOPE_THREAD)
      profile->uniform = (Scope)lesser(profile->uniform, model_scope(study->model, use->value));
  }
  profile->low = bound_text(study, bound_of_all(study, uses, -1));
  profile->high = bound_text(study, bound_of_all(study, uses, 1));
  profile->modulus = congruence.modulus;
  profile->residue = congruence.residue;
  if (step != terms->zero)
    VEC_PUSH(study->arena, study->result->steps,
             (AxisStep){.along = "the unrolled loop",
                        .amount = step && is_fixed(step) ? term_text(study->arena, step) : NULL,
                        .is_loop = true});
  study_add_idiom(study, IDIOM_UNROLLED, "the formula, its steps and its guards are those of the first of %u trips",
                  uses.count);
}

// `spelled` is the value of the first use.
static void study_uses(Study *study, UseList uses, const Term *spelled) {
  if (!uses.count) return;
  study->value = uses.items[0].value;
  study->guard = uses.items[0].guard;
  study->result->profile = profile_of(study, study->value, spelled);
  VEC_PUSH(study->model->arena, study->formulas, spelled);
  add_definitions(study);
  explain_steps(study);
  explain_splits(study);
  explain_merges(study);
  if (uses.count > 1) cover_unrolled_trips(study, uses);
  if (study->explainer->judge) explain_guards(study);
}

// NULL unless only a constant is left over, as for a member of a struct.
static const Term *in_units(Terms *terms, const Term *bytes, uint32_t unit) {
  const Term *index = NULL, *rest = NULL;
  term_split(terms, bytes, term_constant(terms, unit), &index, &rest);
  return term_is_constant(rest) ? index : NULL;
}

static UseList indices_of(Study *study, AccessGroup group, uint32_t unit) {
  UseList indices = {0};
  VEC_EACH (access, group) {
    const Term *index =
        in_units(study->terms, term_offset(study->terms, (*access)->offset, -(*access)->object->start), unit);
    if (!index) return (UseList){0};
    VEC_PUSH(study->model->arena, indices, (Use){index, (*access)->guard});
  }
  return indices;
}

// A buffer of bytes is seldom used as one.
uint32_t usual_unit(const Access *access) {
  return access->object->element_size > 1 ? access->object->element_size : access->site->size;
}

const Term *spell_index(Study *study, const Access *access, uint32_t unit) {
  return in_units(study->terms, spell(study, kernel_at(study->model->kernel, access->id)->operands[1]), unit);
}

const Explanation *explain_access(Explainer *explainer, AccessGroup group) {
  const Access *access = group.items[0];
  Study study;
  study_open(&study, explainer, access->id);
  const uint32_t units[] = {usual_unit(access), access->site->size, 1};
  UseList indices = {0};
  for (size_t i = 0; !indices.items; i++) indices = indices_of(&study, group, study.result->unit = units[i]);
  const Term *spelled = spell_index(&study, access, study.result->unit);
  study_uses(&study, indices, spelled ? spelled : indices.items[0].value);
  explain_halo(&study, access);
  explain_stage(&study, access);
  return study.result;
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
  Study study;
  study_open(&study, explainer, marks.items[0]);
  ValueId variable = marks.count == 1 ? variable_started_by(kernel, marks.items[0], text) : 0;
  UseList uses = {0};
  VEC_EACH (mark, marks) {
    const Term *value = model_exact(model, variable ? variable : kernel_at(kernel, *mark)->operands[0]),
               *guard = model_guard(model, *mark);
    if (variable) {
      study.loop = kernel_at(kernel, variable)->loop;
      // Every trip that does anything goes round again only if the test comes first.
      const LoopModel *loop = model_loop(model, study.loop);
      if (loop->tests_first && loop->passes_exact) guard = model_value(model, kernel_loop(kernel, study.loop)->again);
    }
    VEC_PUSH(model->arena, uses, (Use){term_given(&model->terms, value, guard), guard});
  }
  study_uses(&study, uses, spell_out(&study, variable ? variable : kernel_at(kernel, marks.items[0])->operands[0]));
  return study.result;
}
