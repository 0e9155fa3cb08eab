// The IR's verifier, on IR that is broken on purpose, and its printer.
#include "analysis/ir/flatten.h"
#include "analysis/ir/verify.h"
#include "tests/support/program.h"

static const char *verify_body(const Code *body) { return function_verify(&(Function){.name = "f", .body = body}); }

TEST(the_verifier_names_what_is_wrong_with_a_tree) {
  const Code *one = code_integer(arena, SCALAR_I32, 1), *null = code_integer(arena, SCALAR_POINTER, 0);
  CHECK_STRING(verify_body(CODE_NEW(arena, CODE_STORE, SCALAR_VOID, null, one)), NULL);
  CHECK_CONTAINS(verify_body(CODE_NEW(arena, CODE_STORE, SCALAR_VOID, null)), "number of operands");
  CHECK_CONTAINS(verify_body(CODE_NEW(arena, CODE_STORE, SCALAR_VOID, null, NULL)), "operand is missing");
  CHECK_CONTAINS(verify_body(code_leaf(arena, CODE_OPAQUE, SCALAR_VOID)), "no reason");
  Code *leave = code_leaf(arena, CODE_LEAVE, SCALAR_VOID);
  leave->target = one;
  CHECK_CONTAINS(verify_body(CODE_NEW(arena, CODE_BLOCK, SCALAR_VOID, leave)), "no block");
}

// shared[thread_id.x] = 1
static Kernel one_store(Arena *arena) {
  static const Variable shared = {.name = "shared", .storage = STORAGE_SHARED, .size = 64};
  const Code *thread = code_unary(arena, OP_THREAD_ID, SCALAR_U32, code_integer(arena, SCALAR_I32, 0));
  const Code *store = CODE_NEW(arena, CODE_STORE, SCALAR_VOID, code_offset(arena, code_address(arena, &shared), thread),
                               code_integer(arena, SCALAR_U8, 1));
  Function function = {.name = "k", .is_kernel = true, .body = store};
  Shape shape = {.target = target_find("sm_90"), .block = {64, 1, 1}};
  return *flatten_kernel(arena, launch_unknown(arena, &function), &shape);
}

TEST(the_verifier_names_what_is_wrong_with_a_flattened_kernel) {
  Kernel kernel = one_store(arena);
  REQUIRE(kernel.effects.count == 1);
  CHECK_STRING(kernel_verify(&kernel), NULL);
  Instruction *store = &kernel.graph.instructions.items[kernel.effects.items[0]], intact = *store;
  store->guard = 0;
  CHECK_CONTAINS(kernel_verify(&kernel), "no guard");
  *store = intact;
  store->operands[2] = kernel.effects.items[0];
  CHECK_CONTAINS(kernel_verify(&kernel), "before it is defined");
  *store = intact;
  store->operands[1] = store->operands[2];
  CHECK_CONTAINS(kernel_verify(&kernel), "64-bit offset");
  *store = intact;
  kernel.effects.count = 0;
  CHECK_CONTAINS(kernel_verify(&kernel), "program order");
}

TEST(dump_ir_prints_both_forms) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu",
             "__device__ int twice(int x) { return 2 * x; }\n"
             "__global__ void k(float *out, int n) {\n"
             "  for (int i = threadIdx.x; i < n; i += 64) out[twice(i)] = 0.5f;\n"
             "  __syncthreads();\n"
             "}\n");
  Outcome outcome = LANEWISE(folder, "--dump-ir", "--block", "64", "k.cu");
  CHECK_INT(outcome.status, 0);
  static const char *const parts[] = {"; k.cu:2\nkernel @k($0 out: ptr, $1 n: i32) -> void {",
                                      "call.i32(@twice, ",
                                      "function @twice($0 x: i32) -> i32 {",
                                      "flattened for sm_90, block 64, 1, 1, grid 1, 1, 1 {",
                                      "  loop {\n",
                                      "carried.i32 \"i\"",
                                      "    store @out, ",
                                      "; block, orders shared global images, line 4"};
  for (size_t i = 0; i < COUNT_OF(parts); i++) CHECK_CONTAINS(outcome.output, parts[i]);
  CHECK_CONTAINS(LANEWISE(folder, "--dump-ir", "--format=json").errors, "only as text");
}
