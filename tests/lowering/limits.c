// Source that is well formed, or nearly so, but would make a compiler recurse without end or blow up.
#include "grammar/base/text.h"
#include "tests/support/program.h"

static const char sound_kernel[] = "__global__ void sound(int *out) { out[threadIdx.x] = 1; }\n";

// The kernels of a file that has a sound one, then `declarations`, then one with this body.
static const cJSON *kernels_of(Arena *arena, const char *declarations, const char *body) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu",
             arena_printf(arena, "%s%s\n__global__ void hard(int *out) { %s }\n", sound_kernel, declarations, body));
  const cJSON *kernels = KERNELS(folder, "--block=32", "--grid=1", "k.cu");
  CHECK_JSON(kernels, "0.race_free", "yes");
  return kernels;
}

static void check_refused(Arena *arena, const char *declarations, const char *body, const char *reason) {
  const cJSON *kernels = kernels_of(arena, declarations, body);
  CHECK_JSON(kernels, "1.complete", "false");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(kernels, "1.unknown")), reason);
}

TEST(a_long_sum_is_followed_up_to_the_nesting_limit) {
  const char *body = arena_printf(arena, "int a = 1; out[threadIdx.x * (a%s)] = 0;", repeated(arena, " + a", 499));
  CHECK_JSON(kernels_of(arena, "", body), "1.accesses.0.stride", "2000");
  check_refused(arena, "", arena_printf(arena, "int a = 1; out[a%s] = 0;", repeated(arena, " + a", 950)), "900 deep");
}

TEST(a_constant_that_instantiates_itself_for_ever_is_refused) {
  check_refused(arena, "template <int N> constexpr int f() { constexpr int x = f<N + 1>(); return x; }",
                "out[f<0>()] = 1;", "nested");
}

TEST(a_class_with_exponentially_many_bases_is_refused) {
  check_refused(arena,
                "template <int N, int M> struct S : S<N - 1, 0>, S<N - 1, 1> { int a = 1; };"
                "template <int M> struct S<0, M> {};",
                "S<60, 0> s; out[0] = s.missing;", "only partly known");
}

TEST(a_pack_that_doubles_leaves_its_value_unknown) {
  const cJSON *kernels = kernels_of(arena, "template <class... T> struct A { static const int v = A<T..., T...>::v; };",
                                    "out[threadIdx.x] = A<int>::v;");
  CHECK_JSON(kernels, "1.accesses.0.stride", "4");
}

TEST(declarations_that_name_themselves_end) {
  const cJSON *kernels = kernels_of(arena, "struct A { A a; int b[sizeof(A)]; }; struct B : B {}; using C = C;",
                                    "A a; B b; C c; auto d = d; int &r = r; out[threadIdx.x] = 0;");
  CHECK_JSON(kernels, "1.accesses.0.stride", "4");
}

TEST(a_value_whose_type_was_never_deduced_is_opaque) {
  check_refused(arena, "", "auto f(); mystery((auto)out[0], *(auto *)out);", "is not declared");
}

TEST(a_switch_with_too_many_cases_is_refused) {
  Text cases = {.arena = arena};
  for (int i = 0; i <= 400; i++) text_printf(&cases, "case %d: out[%d] = 1; break;", i, i);
  check_refused(arena, "", arena_printf(arena, "switch (out[0]) { %s }", text_string(&cases)), "more than 400 cases");
}

TEST(a_jump_into_a_block_is_refused) {
  check_refused(arena, "", "if (out[0]) goto inside; for (;;) { inside: out[1] = 0; break; }", "`goto`");
  check_refused(arena, "", "switch (out[0]) { case 0: if (0) { case 1: out[1] = 0; } }", "`case`");
}

TEST(a_statement_behind_too_many_conditions_is_refused) {
  Text body = {.arena = arena};
  for (int i = 0; i < 1100; i++) text_printf(&body, "if (out[%d]) return;", i);
  check_refused(arena, "", text_string(&body), "1,024 conditions");
}
