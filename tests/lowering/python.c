// The evaluator of Python by itself, and with a library small enough to read at a glance.
#include "analysis/lower/python/library.h"
#include "tests/support/test.h"

#include <inttypes.h>

static const LowerOptions options = {0};

static Evaluator start(Arena *arena, const Library *library, const char *text) {
  return py_start(arena, source_create(arena, "/module.py", text, (uint32_t)strlen(text)), &options, library);
}

// What the module leaves in `result`: a number with any guess that it rests on, or "unknown".
static const char *result_of(Arena *arena, const Library *library, const char *text) {
  Evaluator evaluator = start(arena, library, text);
  Value result = py_module_member(&evaluator, py_run_module(&evaluator, evaluator.root, true), "result");
  int64_t number = 0;
  if (!py_is_integer(result, &number)) return "unknown";
  return arena_printf(arena, "%" PRId64 "%s%s", number, result.guess ? ", if " : "",
                      result.guess ? result.guess->text : "");
}

TEST(python_is_evaluated_without_a_library) {
  static const char *const programs[][2] = {
      {"import math\nresult = math.ceil(10 / 4) * max(2, 1 << 4)", "48"},
      {"class A:\n  def __init__(self, n=3):\n    self.n = n\nresult = sum([A().n, A(n=4).n])", "7"},
      {"sizes = {k: 2**k for k in range(4)}\nresult = 0\nfor k, v in sizes.items():\n  result += k * v", "34"},
      {"import os\nif os.environ['X']:\n  result = 8\nelse:\n  result = 9",
       "8, if result is 8, one of the values that it is given"},
      {"import taichi as ti\nresult = ti.Vector([1, 2])[1]", "unknown"},
  };
  for (size_t i = 0; i < COUNT_OF(programs); i++)
    CHECK_STRING(result_of(arena, &(Library){0}, programs[i][0]), programs[i][1]);
}

static Value double_it(Evaluator *self, Call *call) {
  return py_math(self, OP_MULTIPLY, py_argument(call, 0, "n"), py_integer(self, 2));
}

// A launch is recorded as a problem, with the kernel's name and its first argument.
static Value launch(Evaluator *self, Value callee, Call *call) {
  if (callee.kind != VALUE_FUNCTION || callee.closure->role != ROLE_KERNEL) return PY_ABSENT;
  int64_t size = -1;
  py_is_integer(py_argument(call, 0, NULL), &size);
  const char *text = arena_printf(self->arena, "%s %" PRId64, py_definition_name(callee.closure->definition), size);
  VEC_PUSH(self->arena, self->program->problems, (Problem){call->span, text});
  map_put_number(self->arena, &self->instance_counts, map_key(callee.closure->definition), 1);
  return PY_NONE;
}

static const Library toy = {
    .modules = "toy",
    .decorators[ROLE_KERNEL] = "toy.jit jit",
    .tables = (const LibraryEntry *const[]){(const LibraryEntry[]){{"toy.double", double_it, false}, {0}}, NULL},
    .call = launch};

TEST(a_library_adds_functions) {
  CHECK_STRING(result_of(arena, &toy, "from toy import double as twice\nresult = twice(n=21)"), "42");
}

TEST(a_library_is_shown_each_kernel_with_the_call_that_launches_it) {
  Evaluator evaluator = start(arena, &toy,
                              "import toy\n@toy.jit\ndef a(n): pass\n@toy.jit\ndef b(n): pass\n"
                              "def never_called():\n  a(toy.double(8))\n");
  py_find_launches(&evaluator);
  REQUIRE(evaluator.program->problems.count == 2);
  CHECK_STRING(evaluator.program->problems.items[0].message, "a 16");
  CHECK_STRING(evaluator.program->problems.items[1].message, "b -1");
}
