// graph.h: SSA instructions. Pure ones are folded and shared as they are made, and belong to the innermost loop that
// any operand belongs to, so what a loop does not change is never inside it.
#pragma once
#include "analysis/ir/op.h"
#include "grammar/base/map.h"
#include "grammar/source.h"

// An instruction's index, and its value. 0 is no value. Operands come before their users, but for OP_CARRIED's second.
typedef uint32_t ValueId;
typedef VEC(ValueId) ValueList;

enum { MAX_OPERANDS = 4 };

// Beyond those of op.h, with their operands in brackets. Data wider than a scalar has the type SCALAR_VOID.
//   OP_CONSTANT      `value`; with the type SCALAR_POINTER it is an object's index, where 0 is null
//   OP_PARAMETER     the launch-wide unknown number `value`; [its formula], if the launch derives it from others
//   OP_UNKNOWN       a value that is not modelled, for the reason `text`; the threads of scope `value` agree on it
//   OP_BASE_ADDRESS  [object]: where it starts
//   OP_EXTRACT       [data]: its bytes from offset `value` on
//   OP_UNSET         [value, bool] read at site number `value`: the value, but undefined where the bool holds
//   OP_CARRIED       [first, next]: a variable of its loop, called `text`
//   OP_LOOP_RESULT   [value]: what it was in the thread's last trip of loop number `value`
//   OP_LOOP          runs loop number `value`
//   OP_ACCESS        [object, byte offset, stored value, compared value] at site number `value`: what it loaded.
//                    For an mbarrier the last two are those of its Sync, and with `has_length` the last is that
//   OP_BARRIER       [mask of lanes] at site number `value`
//   OP_ASSUME        [bool] at site number `value`
//   OP_MARK          [integer] at site number `value`: the expression that a probe asks about
//   OP_SYNC          [two integers] at site number `value`; see sync.h
//   OP_EXIT, OP_OPAQUE   at site number `value`; warp operations have a site too
// An id or a size has its axis in `value`. There is no OP_LESS_EQUAL of integers, and no cast to bool.
typedef struct {
  Op op;
  Scalar type;
  ValueId operands[MAX_OPERANDS];
  ValueId guard; // of an effect: the bool that says which threads run it. A pure instruction has none
  uint32_t loop; // 0 outside all loops
  bool is_data;  // it depends on memory or on something not modelled; set by the graph
  int64_t value;
  const char *text;
} Instruction;

// The threads of its OP_LOOP's guard run the body, and those for which `again` holds run it again.
// Loop 0 is the whole kernel, and runs once.
typedef struct {
  uint32_t parent, depth;
  ValueId start; // its OP_LOOP
  ValueId again;
  ValueList carried;
  ValueList body; // all its other instructions in order, without those of inner loops
  Span span;
  int64_t unroll;     // the count of #pragma unroll, or 0
  bool is_of_library; // so its variables mean nothing to the user
} Loop;

typedef struct {
  Arena *arena;
  VEC(Instruction) instructions;
  VEC(Loop) loops;
  Map shared;                    // pure instructions by their hash
  uint32_t select_depth;         // of the comparison that is being simplified
  ValueId recent_constants[256]; // most instructions that are asked for are a few small constants
} Graph;

void graph_init(Graph *graph, Arena *arena);
// Valid until the next instruction is added.
static inline const Instruction *graph_at(const Graph *graph, ValueId id) { return &graph->instructions.items[id]; }
static inline Scalar graph_type(const Graph *graph, ValueId id) { return graph_at(graph, id)->type; }
static inline bool graph_is_constant(const Graph *graph, ValueId id, int64_t *value) {
  *value = graph_at(graph, id)->value;
  return graph_at(graph, id)->op == OP_CONSTANT;
}
static inline bool graph_equals(const Graph *graph, ValueId id, int64_t value) {
  return graph_at(graph, id)->op == OP_CONSTANT && graph_at(graph, id)->value == value;
}
// What `id` is a cast of, through casts to integers that are wide enough for an index.
const Instruction *graph_without_casts(const Graph *graph, ValueId id);
// Whether `loop` is `outer` or lies inside it.
bool graph_loop_within(const Graph *graph, uint32_t loop, uint32_t outer);
uint64_t instruction_hash(const Instruction *instruction);

// Appends an instruction as it is.
ValueId graph_append(Graph *graph, Instruction instruction);
// A pure instruction, simplified.
ValueId graph_pure(Graph *graph, Instruction instruction);

// For graph_constant alone, when the constant is not among the recent ones.
ValueId graph_rare_constant(Graph *graph, Scalar type, int64_t value);
static inline ValueId graph_constant(Graph *graph, Scalar type, int64_t value) {
  value = scalar_wrap(type, value);
  ValueId *recent = &graph->recent_constants[((uint64_t)value * 13 + type) % COUNT_OF(graph->recent_constants)];
  if (!graph_equals(graph, *recent, value) || graph_type(graph, *recent) != type)
    *recent = graph_rare_constant(graph, type, value);
  return *recent;
}
ValueId graph_unary(Graph *graph, Op op, Scalar type, ValueId operand);
// The result has the left operand's type, or is a comparison's bool.
ValueId graph_binary(Graph *graph, Op op, ValueId left, ValueId right);
ValueId graph_not(Graph *graph, ValueId operand);
ValueId graph_select(Graph *graph, ValueId condition, ValueId if_true, ValueId if_false);

static inline ValueId graph_extract(Graph *graph, Scalar type, ValueId data, int64_t offset) {
  if (data && offset == 0 && graph_type(graph, data) == type) return data;
  return graph_pure(graph, (Instruction){.op = OP_EXTRACT, .type = type, .operands = {data}, .value = offset});
}

static inline ValueId graph_cast(Graph *graph, Scalar type, ValueId operand) {
  Scalar from = graph_type(graph, operand);
  if (from == type) return operand;
  return from == SCALAR_VOID || type == SCALAR_VOID ? graph_extract(graph, type, operand, 0)
                                                    : graph_unary(graph, OP_CAST, type, operand);
}
