// Of two function templates that fit a call equally well, the more specialised is the one whose parameters the other
// can deduce from, and not the other way round: f(T *) against f(T).
#include "analysis/lower/c/overloads.h"

// The parameter that takes an argument; NULL for an operator's object.
static const Formal *formal_at(Callable *callable, uint32_t index, bool is_operator) {
  FormalList pattern = callable_pattern(callable);
  if (is_operator && has_object(callable) && index-- == 0) return NULL;
  if (index < pattern.count) return &pattern.items[index];
  return pattern.count && VEC_LAST(pattern).is_pack ? &VEC_LAST(pattern) : NULL;
}

static bool ends_in_pack(Callable *callable) {
  FormalList pattern = callable_pattern(callable);
  return pattern.count && VEC_LAST(pattern).is_pack;
}

static bool takes(Deduction *deduction, const Formal *taker, const Formal *given) {
  if (given->is_pack && !taker->is_pack) return false;
  // Each element of a pack is deduced afresh.
  Entity **packs = ARENA_ARRAY(deduction->env->arena, Entity *, deduction->placeholders.count);
  if (taker->is_pack) pack_element_start(deduction, packs, 0);
  return deduce_type(deduction, type_referred(taker->type)->plain, type_referred(given->type)->plain);
}

bool is_as_specialised(Callable *a, Callable *b, uint32_t count, bool is_operator) {
  Deduction deduction = deduction_start(b->env, b->template);
  for (uint32_t i = 0; i < count; i++) {
    const Formal *own = formal_at(a, i, is_operator), *other = formal_at(b, i, is_operator);
    if (own && other && !takes(&deduction, other, own)) return false;
  }
  return true;
}

// Between references to the same pattern, `&` goes before `&&`, and then the one with more qualifiers.
static bool has_weaker_reference(Callable *a, Callable *b, uint32_t count, bool is_operator) {
  for (uint32_t i = 0; i < count; i++) {
    const Formal *own = formal_at(a, i, is_operator), *other = formal_at(b, i, is_operator);
    if (!own || !other || own->type->kind != TYPE_REFERENCE || other->type->kind != TYPE_REFERENCE) continue;
    if (own->is_pack && a->pattern.count > b->pattern.count) continue;
    Deduction back = deduction_start(a->env, a->template);
    if (!takes(&back, own, other)) continue;
    unsigned mine = own->type->element->qualifiers, theirs = other->type->element->qualifiers;
    if (own->type->is_rvalue != other->type->is_rvalue ? own->type->is_rvalue : theirs & ~mine && !(mine & ~theirs))
      return true;
  }
  return false;
}

static bool is_no_more_general(Callable *a, Callable *b, uint32_t count, bool is_operator) {
  return is_as_specialised(a, b, count, is_operator) && !has_weaker_reference(a, b, count, is_operator);
}

bool is_more_specialised(const Instance *a, const Instance *b, uint32_t count, bool is_operator) {
  Callable *own = a->callable, *other = b->callable;
  if (own->template && other->template) {
    Validity outer = validity_open_trial(a->env);
    bool forward = is_no_more_general(own, other, count, is_operator),
         backward = forward && is_no_more_general(other, own, count, is_operator);
    validity_close(a->env, outer);
    if (!forward || !backward) return forward;
    if (ends_in_pack(own) != ends_in_pack(other)) return ends_in_pack(other);
    if (ends_in_pack(own) && own->pattern.count != other->pattern.count)
      return own->pattern.count > other->pattern.count;
  }
  return is_more_constrained((Constrained){a->env, own->template, own->function},
                             (Constrained){b->env, other->template, other->function});
}

static bool gives_as_specialised(Callable *a, Callable *b) {
  Deduction deduction = deduction_start(b->env, b->template);
  const Type *own = written_result(pattern_env(a->template), a), *other = written_result(pattern_env(b->template), b);
  return deduce_type(&deduction, type_referred(other)->plain, type_referred(own)->plain);
}

bool gives_more_specialised(Callable *a, Callable *b) {
  Validity outer = validity_open(a->env);
  bool is_more = gives_as_specialised(a, b) && !gives_as_specialised(b, a);
  validity_close(a->env, outer);
  return is_more;
}
