// Terms as C expressions.
#include "analysis/terms/term.h"
#include "grammar/base/text.h"

#include <inttypes.h>

enum { MAX_LENGTH = 200 };

// The summands with a coefficient of `sign`, or all of them for 0; the constant counts as one.
static void print_sum(Text *text, const Term *term, int sign);
static void print_term(Text *text, const Term *term);

static bool is_wrapped(const Atom *atom) {
  return atom->kind == ATOM_MODULO && term_is_constant(atom->arguments[1]) &&
         atom->arguments[1]->constant == (int64_t)1 << 32;
}

// NULL unless it is an operation of the IR that is written between its operands.
static const char *infix_sign(const Atom *atom) {
  static const char *const signs[OP_LESS_EQUAL + 1] = {
      [OP_ADD] = " + ",       [OP_SUBTRACT] = " - ", [OP_MULTIPLY] = " * ", [OP_DIVIDE] = " / ",
      [OP_REMAINDER] = " % ", [OP_EQUAL] = " == ",   [OP_LESS] = " < ",     [OP_LESS_EQUAL] = " <= "};
  return atom->kind == ATOM_OPERATE && (atom->value & 0xff) <= OP_LESS_EQUAL ? signs[atom->value & 0xff] : NULL;
}

static void print_operand(Text *text, const Term *term) {
  const Atom *atom = term_as_atom(term);
  bool bare = term_is_constant(term) || (atom && is_wrapped(atom)) ||
              (atom && !infix_sign(atom) && atom->kind != ATOM_NONNEGATIVE && atom->kind != ATOM_ZERO &&
               atom->kind != ATOM_ALL && atom->kind != ATOM_SELECT &&
               (atom->kind < ATOM_DIVIDE || atom->kind > ATOM_XOR) && atom->kind != ATOM_POWER_OF_TWO);
  text_add(text, bare ? "" : "(");
  print_term(text, term);
  text_add(text, bare ? "" : ")");
}

static void print_comparison(Text *text, const Term *difference, const char *relation) {
  print_sum(text, difference, 1);
  text_add(text, relation);
  print_sum(text, difference, -1);
}

static bool is_upper_bound(const Term *difference) {
  TERM_EACH (summand, difference) {
    if (summand->coefficient > 0) return false;
  }
  return difference->constant >= -1;
}

// `n <= 64` and `shift < 0`, with the subject first.
static void print_upper_bound(Text *text, const Term *difference) {
  Term *subject = arena_copy(text->arena, difference, 1, sizeof *subject + difference->count * sizeof(Summand));
  subject->constant = 0;
  print_sum(text, subject, -1);
  if (difference->constant < 0)
    text_add(text, " < 0");
  else
    text_printf(text, " <= %" PRId64, difference->constant);
}

static void print_arguments(Text *text, const Atom *atom, const char *separator, void (*print)(Text *, const Term *)) {
  for (uint32_t i = 0; i < atom->argument_count; i++) {
    text_add(text, !i ? "" : atom->kind == ATOM_SELECT && i == 1 ? " ? " : separator);
    print(text, atom->arguments[i]);
  }
}

// A signed division is a choice between that of the number and that of its negation, which C writes as just the first.
static bool is_signed_division(const Atom *select) {
  const Atom *test = term_as_atom(select->arguments[0]), *plain = term_as_atom(select->arguments[1]);
  const Term *negated = select->arguments[2];
  if (!test || !plain || (plain->kind != ATOM_DIVIDE && plain->kind != ATOM_MODULO) || test->kind != ATOM_NONNEGATIVE ||
      test->arguments[0] != plain->arguments[0] || negated->count != 1 || negated->summands[0].coefficient != -1)
    return false;
  const Atom *mirror = negated->summands[0].product->atoms[0];
  return mirror->kind == plain->kind && mirror->arguments[1] == plain->arguments[1];
}

// Under a remainder by 2^32, a number near that is a small negative one.
static void print_wrapped(Text *text, const Term *term) {
  Term *copy = arena_copy(text->arena, term, 1, sizeof *term + term->count * sizeof *term->summands);
  copy->constant = scalar_wrap(SCALAR_I32, copy->constant);
  for (uint32_t i = 0; i < copy->count; i++)
    copy->summands[i].coefficient = scalar_wrap(SCALAR_I32, copy->summands[i].coefficient);
  text_add(text, "unsigned(");
  print_sum(text, copy, 0);
  text_add(text, ")");
}

// A term does not know its type, and holds a float as its bits. Seven digits give a literal back as it was written.
static void print_float(Text *text, const Term *term) {
  const Atom *atom = term_as_atom(term);
  if (term_is_constant(term)) {
    size_t start = text->length;
    text_printf(text, "%.7g", scalar_to_double(term->constant));
    if (!strpbrk(text->bytes + start, ".en")) text_add(text, ".0");
  } else if (atom && atom->kind == ATOM_SELECT && text->length <= MAX_LENGTH) {
    text_add(text, "(");
    print_operand(text, atom->arguments[0]);
    for (int i = 1; i <= 2; i++) text_add(text, i == 1 ? " ? " : " : "), print_float(text, atom->arguments[i]);
    text_add(text, ")");
  } else {
    print_term(text, term);
  }
}

static int precedence(const Atom *atom) {
  Op op = (Op)(atom->value & 0xff);
  return op >= OP_EQUAL ? 0 : op <= OP_SUBTRACT ? 1 : 2;
}

static void print_operation(Text *text, const Atom *atom) {
  Scalar type = (Scalar)(atom->value >> 8 & 0xff);
  bool of_floats = scalar_is_float((Scalar)(atom->value >> 16));
  const char *sign = infix_sign(atom), *cast = type == SCALAR_F64 ? "double" : type == SCALAR_F32 ? "float" : "int";
  if (!sign) text_printf(text, "%s(", (atom->value & 0xff) == OP_CAST ? cast : atom->name);
  for (uint32_t i = 0; i < atom->argument_count; i++) {
    const Atom *inner = term_as_atom(atom->arguments[i]);
    bool is_enclosed = sign && of_floats && inner && infix_sign(inner) && precedence(inner) < precedence(atom) + (int)i;
    text_printf(text, "%s%s", !i ? "" : sign ? sign : ", ", is_enclosed ? "(" : "");
    (of_floats ? print_float : sign ? print_operand : print_term)(text, atom->arguments[i]);
    text_add(text, is_enclosed ? ")" : "");
  }
  text_add(text, sign ? "" : ")");
}

static void print_atom(Text *text, const Atom *atom) {
  static const char *const operators[] = {
      [ATOM_DIVIDE] = " / ", [ATOM_MODULO] = " % ", [ATOM_AND] = " & ", [ATOM_OR] = " | ",
      [ATOM_XOR] = " ^ ",    [ATOM_SELECT] = " : ", [ATOM_ALL] = " && "};
  if (text->length > MAX_LENGTH) return;
  if (atom->kind == ATOM_SELECT && is_signed_division(atom)) {
    print_term(text, atom->arguments[1]);
  } else if (is_wrapped(atom)) {
    print_wrapped(text, atom->arguments[0]);
  } else if (atom->kind == ATOM_NONNEGATIVE && atom->arguments[0]->range.high == 0 && !atom->arguments[0]->constant) {
    print_sum(text, atom->arguments[0], -1);
    text_add(text, " == 0");
  } else if (atom->kind == ATOM_NONNEGATIVE && is_upper_bound(atom->arguments[0])) {
    print_upper_bound(text, atom->arguments[0]);
  } else if (atom->kind == ATOM_NONNEGATIVE || atom->kind == ATOM_ZERO) {
    print_comparison(text, atom->arguments[0], atom->kind == ATOM_ZERO ? " == " : " >= ");
  } else if (atom->kind == ATOM_POWER_OF_TWO) {
    text_add(text, "1 << ");
    print_operand(text, atom->arguments[0]);
  } else if (atom->kind <= ATOM_ALL && operators[atom->kind]) {
    print_arguments(text, atom, operators[atom->kind], print_operand);
  } else if (atom->kind == ATOM_OPERATE) {
    print_operation(text, atom);
  } else if (atom->kind == ATOM_MIN || atom->kind == ATOM_MAX) {
    text_add(text, atom->kind == ATOM_MIN ? "min(" : "max(");
    print_arguments(text, atom, ", ", print_term);
    text_add(text, ")");
  } else if (atom->kind == ATOM_LOAD || atom->kind == ATOM_TICKET) {
    text_printf(text, "%s[…]", atom->name);
  } else {
    text_printf(text, "%s%s", atom->kind == ATOM_UNKNOWN || !atom->name ? "?" : atom->name,
                atom->side == ON_SECOND ? "'" : "");
  }
}

static void print_summand(Text *text, const Summand *summand, bool first, bool negative) {
  text_add(text, first ? (negative ? "-" : "") : negative ? " - " : " + ");
  if (magnitude(summand->coefficient) != 1) text_printf(text, "%" PRId64 "*", magnitude(summand->coefficient));
  const Product *product = summand->product;
  bool alone = product->degree == 1 && magnitude(summand->coefficient) == 1 &&
               (product->atoms[0]->kind == ATOM_DIVIDE || product->atoms[0]->kind == ATOM_MODULO);
  for (uint32_t i = 0; i < product->degree; i++) {
    text_add(text, i ? "*" : "");
    (alone ? print_term : print_operand)(text, product->atoms[i]->term);
  }
}

// As people write an index: what is added before what is taken away, and the largest stride first.
static bool goes_before(const Summand *a, const Summand *b) {
  if ((a->coefficient < 0) != (b->coefficient < 0)) return b->coefficient < 0;
  if (a->product->degree != b->product->degree) return a->product->degree > b->product->degree;
  return a->coefficient != b->coefficient ? magnitude(a->coefficient) > magnitude(b->coefficient) : a < b;
}

static const Summand *next_summand(const Term *term, const Summand *last) {
  const Summand *next = NULL;
  TERM_EACH (summand, term) {
    if ((!last || goes_before(last, summand)) && (!next || goes_before(summand, next))) next = summand;
  }
  return next;
}

static void print_sum(Text *text, const Term *term, int sign) {
  bool first = true;
  for (const Summand *summand = NULL; text->length <= MAX_LENGTH && (summand = next_summand(term, summand));) {
    bool negative = summand->coefficient < 0;
    if (sign == (negative ? 1 : -1)) continue;
    print_summand(text, summand, first, negative && !sign);
    first = false;
  }
  int64_t constant = !sign ? term->constant : (term->constant < 0) == (sign < 0) ? magnitude(term->constant) : 0;
  if (first)
    text_printf(text, "%" PRId64, constant);
  else if (constant)
    text_printf(text, " %c %" PRId64, constant < 0 ? '-' : '+', magnitude(constant));
}

static void print_term(Text *text, const Term *term) {
  const Atom *negated = term_negated_atom(term);
  if (term_as_atom(term))
    print_atom(text, term_as_atom(term));
  else if (negated && negated->kind == ATOM_ZERO)
    print_comparison(text, negated->arguments[0], " != ");
  else if (negated && negated->kind == ATOM_MODULO && negated->range.high == 1)
    print_atom(text, negated), text_add(text, " == 0");
  else if (negated && range_within(negated->range, 0, 1))
    text_add(text, "!"), print_operand(text, negated->term);
  else
    print_sum(text, term, 0);
}

const char *term_text(Arena *arena, const Term *term) {
  Text text = {.arena = arena};
  print_term(&text, term);
  return text.length > MAX_LENGTH ? NULL : text_string(&text);
}
