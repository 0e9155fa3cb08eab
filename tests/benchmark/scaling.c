// Generated projects of one size and of ten times that. No two kernels are alike, so no cache can stand in for work.
#include "tests/benchmark/benchmark.h"

#include "grammar/base/text.h"
#include "server/base/strings.h"

#include <fcntl.h>
#include <unistd.h>

enum { FACTOR = 10 };

static void add_kernel(Text *text, uint32_t number) {
  text_printf(text,
              "__global__ void flip%u(float *out, const float *in, int n) {\n"
              "  __shared__ float tile[32][33];\n"
              "  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;\n"
              "  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x + %u];\n"
              "  __syncthreads();\n"
              "  if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];\n"
              "}\n"
              "void run%u(float *out, const float *in, int n) {\n"
              "  flip%u<<<dim3((n + 31) / 32, (n + 31) / 32), dim3(32, 32)>>>(out, in, n);\n"
              "}\n",
              number, number * 8, number, number);
}

static void write_one_file(Arena *arena, const char *folder, uint32_t kernels) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < kernels; i++) add_kernel(&text, i);
  test_write(arena, folder, "all.cu", text.bytes);
}

static void write_many_files(Arena *arena, const char *folder, uint32_t kernels) {
  for (uint32_t i = 0; i < kernels; i++) {
    Text text = {.arena = arena};
    add_kernel(&text, i);
    test_write(arena, folder, arena_printf(arena, "flip%u.cu", i), text.bytes);
  }
}

// An unrolled pipeline: each stage loads a row, passes it through shared memory and stores it.
static void write_long_kernel(Arena *arena, const char *folder, uint32_t accesses) {
  Text text = {.arena = arena};
  uint32_t stages = accesses / 4;
  text_printf(&text,
              "__global__ void stages(float *out, const float *in, int n) {\n"
              "  __shared__ float row[256];\n"
              "  int t = threadIdx.x, first = blockIdx.x * %u + t;\n",
              stages * 256);
  for (uint32_t i = 0; i < stages; i++)
    text_printf(
        &text,
        "  row[t] = in[%u * n + first];\n  __syncthreads();\n  out[first + %u] = row[255 - t];\n  __syncthreads();\n",
        i, i * 256);
  text_add(&text, "}\nvoid run(float *out, const float *in, int n) { stages<<<n, 256>>>(out, in, n); }\n");
  test_write(arena, folder, "stages.cu", text.bytes);
}

// A proof that ran out of budget would flatter the ratio.
static void require_proofs(const Bench *bench, const char *folder) {
  const char *path = test_write(bench->arena, folder, "report.json", ""), *error = NULL;
  int output = open(path, O_WRONLY | O_CLOEXEC);
  program_wait(program_start(folder, ARGUMENTS(lanewise_program, "--facts", "--format=json"), bench->nowhere, output,
                             bench->nowhere));
  close(output);
  cJSON *report = json_load(bench->arena, path, &error), *kernel = NULL;
  if (!report) give_up("%s", error);
  cJSON_ArrayForEach(kernel, json_at(report, "kernels")) {
    if (!string_equal(json_string_at(kernel, "race_free"), "yes"))
      give_up("the generated kernel %s was not proved", json_string_at(kernel, "name"));
  }
  cJSON_Delete(report);
}

void measure_scaling(const Bench *bench) {
  static const struct {
    const char *what;
    uint32_t size;
    void (*write)(Arena *arena, const char *folder, uint32_t size);
  } projects[] = {{"kernels in one file", 200, write_one_file},
                  {"kernels in a file each", 200, write_many_files},
                  {"accesses in one kernel", 100, write_long_kernel}};
  Arena *arena = bench->arena;
  StringList folders = {0};
  for (size_t i = 0; i < COUNT_OF(projects); i++) {
    Usage usages[2];
    for (int large = 0; large < 2; large++) {
      VEC_PUSH(arena, folders, test_folder(arena));
      projects[i].write(arena, VEC_LAST(folders), projects[i].size * (large ? FACTOR : 1));
      usages[large] = measure_check(bench, VEC_LAST(folders), ".");
    }
    const char *work = arena_printf(arena, "%u %s", projects[i].size * FACTOR, projects[i].what);
    const char *peer = arena_printf(arena, "for %u", projects[i].size);
    print_row(work, "ms", usages[1].seconds * 1000, peer, usages[0].seconds * 1000);
    print_row(arena_printf(arena, "%s, peak memory", work), "MB", usages[1].megabytes, peer, usages[0].megabytes);
  }
  VEC_EACH (folder, folders) require_proofs(bench, *folder);
}
