// Formulas in the user's names: the instructions are translated again, stopping at each value that a variable holds.
#include "analysis/explain/draft.h"

#include <string.h>

// Names are placeholders, numbered past those of loops.
static const int64_t first_name = (int64_t)1 << 32;

static bool names_an_object(const Kernel *kernel, const char *text) {
  VEC_EACH (object, kernel->objects) {
    if (object->name && strcmp(object->name, text) == 0) return true;
  }
  return false;
}

const char **names_by_instruction(const Model *model) {
  const Kernel *kernel = model->kernel;
  const char **names = ARENA_ARRAY(model->arena, const char *, kernel->graph.instructions.count);
  VEC_EACH (name, kernel->names) {
    if (!names[name->value]) names[name->value] = name->name;
  }
  // Any other variable of a loop may be a pointer, whose name does not stand for its offset.
  for (uint32_t loop = 1; loop < kernel->graph.loops.count; loop++) {
    ValueId variable = kernel_loop_variable(kernel, loop);
    const char *text = kernel_at(kernel, variable)->text;
    if (variable && text && !names_an_object(kernel, text)) names[variable] = text;
  }
  return names;
}

// NULL if it has no name, or if its name already stands for another value, as in a helper that is called twice.
static const Term *name_atom(Draft *draft, ValueId id) {
  const char *text = draft->explainer->names[id];
  Name *name = text ? map_get_string(&draft->names_by_text, text, strlen(text)) : NULL;
  if (!text || name) return name && name->id == id ? name->atom : NULL;
  const Term *real = model_value(draft->model, id);
  name = ARENA_NEW(draft->model->arena, Name);
  *name = (Name){.id = id, .text = text};
  name->atom = term_atom(draft->terms, (Atom){.kind = ATOM_PLACEHOLDER,
                                              .value = first_name + id,
                                              .name = text,
                                              .range = real->range,
                                              .congruence = real->congruence});
  map_put_string(draft->model->arena, &draft->names_by_text, text, strlen(text), name);
  map_put(draft->model->arena, &draft->names, id, name);
  return name->atom;
}

const Term *spell_out(Draft *draft, ValueId id) {
  Model *model = draft->model;
  const Instruction *instruction = kernel_at(model->kernel, id);
  const Term *real = model_value(model, id), *operands[MAX_OPERANDS] = {0};
  if (term_is_constant(real) || --draft->spelling_budget < 0) return real;
  if (instruction->op == OP_CARRIED) {
    const Term *progress = term_subtract(draft->terms, real, model_value(model, instruction->operands[0]));
    bool only_adds = !(progress->depends & (ON_THREAD | ON_BLOCK | ON_OPAQUE));
    return only_adds ? term_add(draft->terms, spell(draft, instruction->operands[0]), progress) : real;
  }
  if (!op_is_arithmetic(instruction->op)) return real;
  for (int i = 0; i < MAX_OPERANDS && instruction->operands[i]; i++)
    operands[i] = spell(draft, instruction->operands[i]);
  return translate_arithmetic(model, instruction, operands);
}

const Term *spell(Draft *draft, ValueId id) {
  const Term *term = map_get(&draft->spelled, id);
  if (term) return term;
  term = term_is_constant(model_value(draft->model, id)) ? NULL : name_atom(draft, id);
  if (!term) term = spell_out(draft, id);
  map_put(draft->model->arena, &draft->spelled, id, term);
  return term;
}

const Name *name_defined(Draft *draft, const Atom *atom) {
  Name *name = atom->kind == ATOM_PLACEHOLDER ? map_get(&draft->names, (uint64_t)(atom->value - first_name)) : NULL;
  if (name && !name->formula) name->formula = spell_out(draft, name->id);
  return name;
}

static const Term *replace_name(Rewrite *rewrite, const Atom *atom) {
  const Draft *draft = rewrite->context;
  bool is_name = atom->kind == ATOM_PLACEHOLDER && atom->value > first_name;
  return is_name ? model_value(draft->model, (ValueId)(atom->value - first_name)) : NULL;
}

const Term *expand(Draft *draft, const Term *spelled) {
  if (!draft->expansion.terms)
    draft->expansion =
        (Rewrite){.terms = draft->terms, .mask = ON_PLACEHOLDER, .replace = replace_name, .context = draft};
  return term_recombine(draft->terms, term_rewrite(&draft->expansion, spelled));
}

void split_summand(Draft *draft, const Summand *summand, AtomList *moving, const Term **factor) {
  *moving = (AtomList){0};
  *factor = term_constant(draft->terms, summand->coefficient);
  for (uint32_t i = 0; i < summand->product->degree; i++) {
    const Atom *atom = summand->product->atoms[i];
    if (is_fixed(expand(draft, atom->term)))
      *factor = term_multiply(draft->terms, *factor, atom->term);
    else
      VEC_PUSH(draft->model->arena, *moving, atom);
  }
}
