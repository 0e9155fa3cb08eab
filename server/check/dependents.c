// A file depends on another that it includes or imports, that the build forces on it, or that defines a name which it
// uses. A kernel's source also depends on the sources that launch it.
#include "server/check/dependents.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/check/builds.h"

enum { MAX_SKIMMED_FOR = 8 };

typedef struct {
  const char *path;
  const Outline *outline;
  FileType type;
  StringList forced; // the names of the headers that the build forces on it
  bool reaches_gpu;  // it has GPU code, or includes some
  bool is_found;
} File;

typedef struct {
  Plan *plan;
  Index *index;
  Dialect dialect;
  VEC(File) files; // the project's, in that dialect
  Map by_path;
  VEC(File *) special; // those that can depend on a header without naming it
  VEC(File *) found;
} Search;

static File file_at(const Plan *plan, const char *path) {
  return (File){.path = path, .outline = workspace_outline(plan->request->workspace, path), .type = file_type(path)};
}

static void mark_includers(Search *search) {
  VEC(File *) queue = {0};
  VEC_EACH (file, search->files) {
    if (file->reaches_gpu) VEC_PUSH(search->plan->arena, queue, file);
  }
  for (uint32_t i = 0; i < queue.count; i++) {
    StringList includers = index_possible_includers(search->index, queue.items[i]->path);
    VEC_EACH (path, includers) {
      File *includer = map_find(&search->by_path, *path);
      if (!includer->reaches_gpu) VEC_PUSH(search->plan->arena, queue, includer);
      includer->reaches_gpu = true;
    }
  }
}

// False if the project has no GPU code in this dialect.
static bool list_files(Search *search, bool has_headers) {
  Plan *plan = search->plan;
  StringList paths = index_files(search->index, search->dialect, plan->arena);
  bool has_gpu_code = false;
  VEC_EACH (path, paths) {
    File file = file_at(plan, *path);
    has_gpu_code |= file.reaches_gpu = file.type.for_gpu || (file.outline->traits & TRAIT_GPU);
    VEC_PUSH(plan->arena, search->files, file);
  }
  VEC_EACH (file, search->files) map_set(plan->arena, &search->by_path, file->path, file);
  mark_includers(search);
  VEC_EACH (file, search->files) {
    if (has_headers && file->reaches_gpu && file->type.role == ROLE_SOURCE)
      file->forced = builds_forced_includes(plan, file->path);
    if (file->forced.count || file->outline->includes_by_macro || file->type.language->joins_files)
      VEC_PUSH(plan->arena, search->special, file);
  }
  return has_gpu_code;
}

static void add(Search *search, File *file) {
  if (!file || file->is_found) return;
  file->is_found = true;
  VEC_PUSH(search->plan->arena, search->found, file);
}

// The name by which Python imports the file.
static const char *module_name(Arena *arena, const char *path) {
  const char *name = path_name(path);
  if (string_starts_with(name, "__init__.")) return path_name(path_parent(arena, path));
  return arena_string(arena, name, strlen(name) - strlen(path_suffix(name)));
}

static bool may_include(const File *user, const File *header) {
  VEC_EACH (forced, user->forced) {
    if (string_equal(path_name(*forced), path_name(header->path))) return true;
  }
  return user->outline->includes_by_macro && header->type.role == ROLE_HEADER;
}

// A shader is joined with others of its language, and OpenCL also with a host's flags and with plain headers. Plain
// Rust has many a `new` that no kernel means, so only its constants count.
static bool may_be_joined(const File *user, const File *provider) {
  const Language *language = user->type.language;
  bool is_host = language->is_built_at_run_time && !provider->type.for_gpu;
  if (!language->joins_files || !(is_host || provider->type.language == language)) return false;
  bool is_plain = language->dialect == DIALECT_RUST && !outline_mentions(provider->outline, language->kernel_mark) &&
                  !outline_mentions(provider->outline, language->name);
  return outline_uses(user->outline, provider->outline, is_plain ? DEFINES_CONSTANT : DEFINES_ANYTHING);
}

// A source with a `main` is a program of its own. It is linked with no other program, and none launches its kernels.
static bool is_program(const File *file) { return outline_defines(file->outline, "main", DEFINES_ANYTHING); }

static bool may_call(const File *user, const File *provider) {
  return provider->type.role == ROLE_SOURCE && user->outline->traits &&
         outline_uses(user->outline, provider->outline, DEFINES_DEVICE_EXPORT) &&
         (!is_program(provider) || (user->type.role == ROLE_SOURCE && !is_program(user)));
}

static bool may_launch(const File *launcher, const File *file) {
  return launcher->type.role == ROLE_SOURCE && file->type.role == ROLE_SOURCE && !file->type.language->joins_files &&
         outline_uses(launcher->outline, file->outline, DEFINES_EXPORT) && !is_program(file);
}

static void add_users(Search *search, const File *provider) {
  StringList includers = index_possible_includers(search->index, provider->path);
  VEC_EACH (path, includers) add(search, map_find(&search->by_path, *path));
  const char *module = search->dialect == DIALECT_PYTHON ? module_name(search->plan->arena, provider->path) : NULL;
  VEC_EACH (each, search->special) {
    File *user = *each;
    if (!user->is_found && (module ? outline_mentions(user->outline, module)
                                   : may_include(user, provider) || may_be_joined(user, provider)))
      add(search, user);
  }
  if (provider->type.role != ROLE_SOURCE || !(provider->outline->defined_kinds & DEFINES_DEVICE_EXPORT)) return;
  VEC_EACH (user, search->files) {
    if (!user->is_found && may_call(user, provider)) add(search, user);
  }
}

static void add_launched(Search *search) {
  uint32_t launchers = search->found.count;
  VEC_EACH (file, search->files) {
    for (uint32_t i = 0; i < launchers && file->reaches_gpu && !file->is_found; i++) {
      if (may_launch(search->found.items[i], file)) add(search, file);
    }
  }
}

typedef struct {
  const Plan *plan;
  StringList paths;
} Reading;

static void read_outline(void *context, uint32_t index) {
  const Reading *reading = context;
  plan_traits(reading->plan, reading->paths.items[index]);
}

// Most sources at most launch the kernels of others, which a look at the files with GPU code shows. False if one of
// them is also included, called or joined, so that the whole project must be searched.
static bool search_quickly(const Search *search, StringList named, StringList *dependents) {
  static const char *const marks[] = {"__global__", "__device__", "<<<", "LaunchKernel", "__kernel"};
  Plan *plan = search->plan;
  StringList words = {0}, launched = {0};
  for (size_t i = 0; i < COUNT_OF(marks); i++) VEC_PUSH(plan->arena, words, marks[i]);
  VEC_EACH (path, named) string_list_add(plan->arena, &words, path_name(*path));
  StringList others = index_skim(search->index, words, plan->arena);
  parallel_for(others.count, plan->request->jobs, read_outline, &(Reading){plan, others});
  VEC_EACH (each, named) {
    File source = file_at(plan, *each);
    VEC_EACH (path, others) {
      File other = file_at(plan, *path);
      if (outline_includes(other.outline, path_name(*each)) || may_call(&other, &source) ||
          may_be_joined(&other, &source))
        return false;
      if (may_launch(&source, &other)) VEC_PUSH(plan->arena, launched, *path);
    }
  }
  string_list_extend(plan->arena, dependents, launched);
  string_list_extend(plan->arena, dependents, named);
  return true;
}

static void search_dialect(Plan *plan, Dialect dialect, StringList *dependents) {
  Search search = {.plan = plan, .index = workspace_index(plan->request->workspace), .dialect = dialect};
  StringList named = {0};
  bool has_headers = false;
  VEC_EACH (path, plan->request->named) {
    if (dialect_of(*path) != dialect) continue;
    string_list_extend(plan->arena, &named, index_aliases(search.index, *path, plan->arena));
    has_headers |= file_type(*path).role != ROLE_SOURCE;
  }
  bool is_few_sources = dialect == DIALECT_C && !has_headers && named.count <= MAX_SKIMMED_FOR;
  if (!named.count || (is_few_sources && search_quickly(&search, named, dependents)) ||
      !list_files(&search, has_headers))
    return;
  VEC_EACH (path, named) add(&search, map_find(&search.by_path, *path));
  for (uint32_t i = 0; i < search.found.count; i++) add_users(&search, search.found.items[i]);
  add_launched(&search);
  VEC_EACH (file, search.found) {
    if ((*file)->reaches_gpu) VEC_PUSH(plan->arena, *dependents, (*file)->path);
  }
}

StringList dependents_find(Plan *plan) {
  StringList dependents = {0};
  const char *unlisted =
      plan->request->named.count ? index_unlisted_project(workspace_index(plan->request->workspace)) : NULL;
  if (unlisted)
    VEC_PUSH(
        plan->arena, plan->results->warnings,
        arena_printf(plan->arena,
                     "%s is too large to search, so kernels in other folders that these files affect were not checked",
                     unlisted));
  for (Dialect dialect = DIALECT_C; dialect <= DIALECT_RUST; dialect++) search_dialect(plan, dialect, &dependents);
  return dependents;
}
