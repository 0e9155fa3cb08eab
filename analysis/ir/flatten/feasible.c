// A host that checks a size and then dispatches on it has launches that it never reaches:
//   if (n > 128) throw ...;  switch (n) { case 256: launch... }
// Tests of one number against constants change their outcome only next to those constants, so trying these decides.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_DEPTH = 6, MAX_TESTS = 64 };

// A comparison of `subject` with a constant.
typedef struct {
  ValueId subject;
  int64_t bound;
  bool pins; // it is an equality that the path demands
} Test;

typedef struct {
  const Graph *graph;
  Test tests[MAX_TESTS];
  uint32_t count;
} Tests;

static bool is_comparison(Op op) { return op >= OP_EQUAL && op <= OP_LESS_EQUAL; }

// It goes as deep as `evaluate` does, or the one value that passes a test might never be tried.
static void find_tests(Tests *found, ValueId id, int depth, bool is_demanded) {
  const Instruction *test = graph_at(found->graph, id);
  for (int side = 0; side < 2 && test->operands[side] && test->type == SCALAR_BOOL && depth <= MAX_DEPTH; side++) {
    int64_t bound = 0;
    if (test->op == OP_NOT || test->op == OP_AND || test->op == OP_OR)
      find_tests(found, test->operands[side], depth + 1, is_demanded && test->op == OP_AND);
    else if (is_comparison(test->op) && found->count < MAX_TESTS &&
             graph_is_constant(found->graph, test->operands[side], &bound) &&
             !scalar_is_float(graph_type(found->graph, test->operands[side])))
      found->tests[found->count++] = (Test){test->operands[!side], bound, is_demanded && test->op == OP_EQUAL};
  }
}

// With the subject equal to the bound. False if more would have to be known. Only a pinned subject is computed with.
static bool evaluate(const Graph *graph, ValueId id, Test at, int depth, int64_t *result) {
  if (id == at.subject) *result = at.bound;
  if (id == at.subject || graph_is_constant(graph, id, result)) return true;
  const Instruction *instruction = graph_at(graph, id);
  bool is_logic = instruction->type == SCALAR_BOOL &&
                  (instruction->op == OP_NOT || instruction->op == OP_AND || instruction->op == OP_OR);
  if (depth > MAX_DEPTH || !op_is_arithmetic(instruction->op) ||
      !(at.pins || is_logic || is_comparison(instruction->op)))
    return false;
  int64_t operands[3] = {0};
  bool is_known = true;
  for (int i = 0; i < 3 && instruction->operands[i]; i++) {
    bool is_own_known = evaluate(graph, instruction->operands[i], at, depth + 1, &operands[i]);
    bool settles = is_logic && is_own_known && instruction->op != OP_NOT && !operands[i] == (instruction->op == OP_AND);
    if (settles) return *result = operands[i], true;
    is_known &= is_own_known;
  }
  if (is_known)
    *result = op_evaluate(instruction->op, instruction->type, graph_type(graph, instruction->operands[0]), operands[0],
                          operands[1], operands[2]);
  return is_known;
}

static bool may_hold(const Graph *graph, const Path *path, Test at) {
  for (; path->parent; path = path->parent) {
    int64_t holds = 0;
    if (evaluate(graph, path->condition, at, 0, &holds) && !holds) return false;
  }
  return true;
}

static bool has_value(const Tests *found, const Path *path, ValueId subject) {
  Scalar type = graph_type(found->graph, subject);
  for (const Test *test = found->tests; test < found->tests + found->count; test++) {
    for (int64_t step = -1; step <= 1 && test->subject == subject; step++) {
      if (may_hold(found->graph, path,
                   (Test){subject, scalar_wrap(type, (int64_t)((uint64_t)test->bound + (uint64_t)step)), false}))
        return true;
    }
  }
  return false;
}

// False for a choice among small constants, which no cast changes, if none of them is the bound.
static bool may_equal(const Graph *graph, ValueId id, int64_t bound, int depth) {
  const Instruction *value = graph_at(graph, id);
  if (value->op == OP_CAST && value->type != SCALAR_BOOL && !scalar_is_float(graph_type(graph, value->operands[0])))
    value = graph_at(graph, value->operands[0]);
  if (value->op == OP_CONSTANT) return value->value == bound || value->value < 0 || value->value > INT8_MAX;
  return value->op != OP_SELECT || depth > MAX_DEPTH || may_equal(graph, value->operands[1], bound, depth + 1) ||
         may_equal(graph, value->operands[2], bound, depth + 1);
}

bool path_is_feasible(const Graph *graph, const Path *path) {
  Tests found = {.graph = graph};
  for (const Path *step = path; step->parent; step = step->parent) find_tests(&found, step->condition, 0, true);
  for (const Test *test = found.tests; test < found.tests + found.count; test++) {
    const Test *first = found.tests;
    while (first->subject != test->subject) first++;
    if (test->pins && (!may_equal(graph, test->subject, test->bound, 0) || !may_hold(graph, path, *test))) return false;
    if (test == first && found.count < MAX_TESTS && !has_value(&found, path, test->subject)) return false;
  }
  return true;
}
