// Matrix products visit their tiles group by group, so that neighbouring blocks share rows in the cache:
//   group = number / (G * columns);  height = min(rows - group * G, G);
//   row = group * G + number % height;  column = number % (G * columns) / height;
// The divisor varies, so the prover sees two opaque values. These lemmas say that the order is one-to-one.
#include "analysis/proofs/overlap.h"

static bool is_op(const Instruction *instruction, Op op) {
  return instruction->op == op && !scalar_is_float(instruction->type);
}

// The remainder by the same height, of the number or of its place in the group; or 0.
static ValueId matching_row(const Kernel *kernel, const Instruction *column) {
  ValueId place = column->operands[0], number = kernel_at(kernel, place)->operands[0];
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *row = kernel_at(kernel, id);
    if (is_op(row, OP_REMAINDER) && row->operands[1] == column->operands[1] &&
        (row->operands[0] == place || row->operands[0] == number))
      return id;
  }
  return 0;
}

static bool is_of_launch(const Term *term) { return !(term->depends & ~(uint32_t)ON_PARAMETER); }

// Finds the rows and the columns, if the height and the width are those of one size of group.
static bool has_groups(Terms *terms, GroupedOrder *order, const Term *width) {
  const Atom *least = term_as_atom(order->height);
  for (int i = 0; least && least->kind == ATOM_MIN && i < 2; i++) {
    const Term *size = least->arguments[i], *rest = NULL;
    order->rows = term_add(terms, least->arguments[!i], term_multiply(terms, size, order->group));
    if (!is_of_launch(size) || size->range.low < 1 || !is_of_launch(order->rows)) continue;
    term_split(terms, width, size, &order->columns, &rest);
    if (rest == terms->zero) return true;
  }
  return false;
}

void find_grouped_orders(Proofs *proofs) {
  Model *model = proofs->model;
  const Kernel *kernel = model->kernel;
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *column = kernel_at(kernel, id), *place = kernel_at(kernel, column->operands[0]);
    if (!is_op(column, OP_DIVIDE) || !is_op(place, OP_REMAINDER) ||
        !is_op(kernel_at(kernel, column->operands[1]), OP_MIN))
      continue;
    ValueId row = matching_row(kernel, column);
    const Term *number = model_exact(model, place->operands[0]), *width = model_value(model, place->operands[1]);
    if (!row || number->range.low < 0 || !is_of_launch(width) || width->range.low < 1) continue;
    GroupedOrder order = {.number = number,
                          .group = term_divide(&model->terms, number, width),
                          .height = model_value(model, column->operands[1]),
                          .row = model_value(model, row),
                          .column = model_value(model, id)};
    bool is_new = true;
    VEC_EACH (known, proofs->grouped_orders) is_new &= known->row != order.row || known->column != order.column;
    if (is_new && has_groups(&model->terms, &order, width)) VEC_PUSH(model->arena, proofs->grouped_orders, order);
  }
}

static GroupedOrder in_view(const Proofs *proofs, View *view, GroupedOrder order) {
  const Term **parts[] = {&order.number, &order.group, &order.height, &order.row, &order.column};
  for (size_t i = 0; i < COUNT_OF(parts); i++) *parts[i] = view_term(view, in_chain_form(proofs, *parts[i]));
  return order;
}

// Past the last group the height is not positive. The remainder of a natural number is still not negative.
static void add_bounds(OverlapQuery *overlap, const GroupedOrder *order) {
  Terms *terms = overlap->terms;
  const Term *has_height = term_less(terms, terms->zero, order->height),
             *is_tile = term_less(terms, order->number, term_multiply(terms, order->rows, order->columns));
  const Term *is_inside = term_and(terms, has_height, term_less(terms, order->column, order->columns)),
             *are_digits =
                 term_and(terms, term_less(terms, order->row, order->height), term_nonnegative(terms, order->column));
  add_truth(overlap, term_nonnegative(terms, order->row));
  add_truth(overlap, term_or(terms, term_not(terms, is_tile), is_inside));
  add_truth(overlap, term_or(terms, term_not(terms, has_height), are_digits));
}

void add_order_lemmas(OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  const AccessPair *pair = overlap->pair;
  VEC_EACH (order, overlap->proofs->grouped_orders) {
    if (!term_mentions(terms, pair->accesses[0]->offset, order->row) ||
        !term_mentions(terms, pair->accesses[1]->offset, order->row))
      continue;
    GroupedOrder first = in_view(overlap->proofs, pair->views[0], *order),
                 second = in_view(overlap->proofs, pair->views[1], *order);
    add_bounds(overlap, &first);
    if (first.number == second.number) continue;
    add_bounds(overlap, &second);
    const Term *meet[] = {term_less(terms, terms->zero, first.height), term_equal(terms, first.group, second.group),
                          term_equal(terms, first.row, second.row), term_equal(terms, first.column, second.column),
                          term_not(terms, term_equal(terms, first.number, second.number))};
    add_truth(overlap, term_not(terms, term_all(terms, meet, COUNT_OF(meet))));
  }
}
