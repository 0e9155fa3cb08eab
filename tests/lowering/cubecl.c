// CubeCL that would make its expansion recurse without end or blow up, and files as people save them.
#include "tests/support/program.h"

static const char sound_kernel[] = "#[cube(launch)]\nfn sound(out: &mut [u32]) { out[ABSOLUTE_POS] = 1; }\n";

// The kernels of a file that has a sound one, then `items`, then one with this body.
static const cJSON *kernels_of(Arena *arena, const char *items, const char *body) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.rs",
             arena_printf(arena, "%s%s\n#[cube(launch)]\nfn hard(out: &mut [u32], n: usize) { %s }\n", sound_kernel,
                          items, body));
  const cJSON *kernels = KERNELS(folder, "--block=32", "--grid=1", "--assume=n == 2", "k.rs");
  CHECK_JSON(kernels, "0.race_free", "yes");
  return kernels;
}

static void check_refused(Arena *arena, const char *items, const char *body, const char *reason) {
  const cJSON *kernels = kernels_of(arena, items, body);
  CHECK_JSON(kernels, "1.complete", "false");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(kernels, "1.unknown")), reason);
}

TEST(cubecl_takes_an_assumption_about_a_parameter) {
  CHECK_JSON(kernels_of(arena, "", "out[ABSOLUTE_POS * n] = 0;"), "1.accesses.0.stride", "8");
}

TEST(a_cubecl_axis_past_any_rank_is_refused) {
  check_refused(arena, "", "out[out.stride(4294967295)] = 0;", "at most 8 axes");
}

TEST(cubecl_recursion_is_refused) {
  check_refused(arena, "#[cube] fn again() { again(); }", "again();", "more than 48 deep");
  check_refused(arena, "#[cube] fn twice() { twice(); twice(); }", "twice();", "too large");
}

TEST(cubecl_items_that_name_themselves_are_refused) {
  check_refused(arena, "const A: usize = A + 1;", "out[A] = 0;", "nested");
  check_refused(arena, "type T = T;", "let x: T = 1;", "nested");
  check_refused(arena, "macro_rules! more { ($($a:tt)*) => { more!($($a)* $($a)*) }; }", "more!(x);", "`more!`");
}

TEST(cubecl_loops_that_would_unroll_without_end_are_refused) {
  const char *loops = repeated(arena, "for i in 0..200 { all[i % 2] += 1; ", 5);
  check_refused(arena, "", arena_printf(arena, "let mut all = [0, 0]; %s %s", loops, repeated(arena, "}", 5)),
                "too large");
}

TEST(cubecl_files_give_the_same_facts_however_they_are_saved) {
  const char *folder = test_folder(arena);
  test_write(
      arena, folder, "k.rs",
      "\xEF\xBB\xBF// caf\xE9\r\n#[cube(launch)]\r\nfn k(out: &mut [u32]) {\r\n\tout[2 * ABSOLUTE_POS] = 1;\r\n}");
  const cJSON *kernels = KERNELS(folder, "k.rs");
  CHECK_JSON(kernels, "0.accesses.0.stride", "8");
  CHECK_JSON(kernels, "0.accesses.0.line", "4");
}

TEST(a_cubecl_kernel_that_broken_syntax_hides_is_reported) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.rs",
             arena_printf(arena, "%s#[cube(launch)]\nfn hidden(out: &mut [u32] {\n  if {\n", sound_kernel));
  CHECK_EACH(FINDINGS(folder, "k.rs"), "rule", "not-analysed");
}

TEST(a_cubecl_name_means_its_latest_declaration_among_thousands) {
  const char *others = repeated(arena, "let other = step; ", 1000);
  const char *body =
      arena_printf(arena, "let step = 2; %s let step = 3; %s out[ABSOLUTE_POS * step] = 0;", others, others);
  CHECK_JSON(kernels_of(arena, "", body), "1.accesses.0.stride", "12");
}

TEST(equal_cubecl_launches_share_an_instance_and_leave_room_for_others) {
  const char *launch = "sound::launch(client, CubeCount::new_single(), CubeDim::new_1d(32), buffer());",
             *folder = test_folder(arena);
  test_write(arena, folder, "k.rs",
             arena_printf(arena, "%sfn run() { %s %s }", sound_kernel, repeated(arena, launch, 40),
                          test_replace(arena, launch, "32", "64")));
  const cJSON *kernels = KERNELS(folder, "k.rs");
  CHECK_EACH(kernels, "block.0", "32,64");
  CHECK_LACKS(test_show_each(arena, kernels, "assumes"), "past the limit");
}

TEST(a_long_cubecl_table_keeps_its_length_but_not_its_values) {
  const char *table = arena_printf(arena, "const TABLE: [u32; 20000] = [%s];", repeated(arena, "1, ", 20000));
  const cJSON *kernels =
      kernels_of(arena, table, repeated(arena, "out[ABSOLUTE_POS] = TABLE[ABSOLUTE_POS] + TABLE[7];", 20));
  CHECK_JSON(kernels, "1.race_free", "yes");
  CHECK_JSON(kernels, "1.accesses.0.space", "constant");
}
