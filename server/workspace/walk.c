#include "server/workspace/walk.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/platform/system.h"
#include "server/platform/windows_path.h"
#include "server/workspace/tracked.h"
#include "server/workspace/unsupported.h"

#include <fnmatch.h>
#include <strings.h>
#include <uv.h>

enum { MAX_PROJECT_ENTRIES = 100000, MAX_IGNORE_BYTES = 1 << 20 };

static const char *const skipped_folders[] = {"build",         "build[-_]*",    "_build",
                                              "CMakeFiles",    "cmake-build-*", "node_modules",
                                              "site-packages", "dist-packages", "__pycache__"};
// Files that tools leave in the folders that they generate.
static const char *const generated_marks[] = {"CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg", "conda-meta",
                                              ".rustc_info.json"};

static bool has_suffix_in(const char *path, const char *const *suffixes) {
  while (*suffixes && strcasecmp(*suffixes, path_suffix(path)) != 0) suffixes++;
  return *suffixes;
}

FileType file_type(const char *path) {
  static const char *const sources[] = {".c", ".cc", ".cpp", ".cxx", ".c++", NULL};
  static const char *const headers[] = {".h",     ".hh",  ".hpp", ".hxx", ".inc", ".inl",
                                        ".cuinl", ".ipp", ".tpp", ".h++", NULL};
  for (uint32_t i = 0; language_at(i); i++) {
    const Language *language = language_at(i);
    bool is_header = has_suffix_in(path, (const char *const[]){language->header_suffix, NULL});
    if (is_header || has_suffix_in(path, (const char *const[]){language->source_suffix, NULL}))
      return (FileType){is_header ? ROLE_HEADER : ROLE_SOURCE, language->dialect == DIALECT_C, language};
  }
  FileRole role = has_suffix_in(path, sources)   ? ROLE_SOURCE
                  : has_suffix_in(path, headers) ? ROLE_HEADER
                  : unsupported_suffix(path)     ? ROLE_UNSUPPORTED
                                                 : ROLE_NONE;
  return (FileType){role, false, language_at(0)};
}

// One line of a .gitignore. The list runs from the last line of the innermost file, which is the one that decides.
typedef struct Ignore {
  const char *folder, *pattern;
  const struct Ignore *earlier;
} Ignore;

typedef struct {
  Arena *arena, *scratch;
  Listing *listing;
  Project project;
  int64_t entries_left;
  Map seen;                // the files that are listed, and the folders that were visited
  StringList repositories; // those that hold the folder, or lie in it
  const char *repository;  // the one whose index is being read
} Walk;

static bool holds(Arena *arena, const char *folder, const char *name) {
  return file_exists(path_resolve(arena, folder, name));
}

static const Ignore *read_ignores(Arena *arena, const char *folder, const Ignore *ignores) {
  Contents contents;
  if (file_read(arena, path_resolve(arena, folder, ".gitignore"), MAX_IGNORE_BYTES, &contents)) return ignores;
  char *rest = without_byte_order_mark(contents.text);
  for (char *line = NULL; (line = strsep(&rest, "\r\n"));) {
    for (size_t length = strlen(line); length && line[length - 1] == ' ';) line[--length] = '\0';
    if (*line && *line != '#') ignores = arena_copy(arena, &(Ignore){folder, line, ignores}, 1, sizeof(Ignore));
  }
  return ignores;
}

static const char *nearest_holding(Arena *arena, const char *folder, const char *name) {
  while (folder && !holds(arena, folder, name)) folder = path_parent(arena, folder);
  return folder;
}

static const Ignore *inherited_ignores(Arena *arena, const char *folder, const char *repository) {
  if (!repository || string_equal(folder, repository)) return NULL;
  const char *parent = path_parent(arena, folder);
  return read_ignores(arena, parent, inherited_ignores(arena, parent, repository));
}

static bool is_ignored(Arena *arena, const Ignore *ignore, const char *path, bool is_folder) {
  for (; ignore; ignore = ignore->earlier) {
    bool negated = ignore->pattern[0] == '!', folders_only = ignore->pattern[strlen(ignore->pattern) - 1] == '/';
    if (folders_only && !is_folder) continue;
    if (path_matches(ignore->pattern + negated, path_relative(arena, ignore->folder, path))) return !negated;
  }
  return false;
}

bool folder_is_generated(Arena *arena, const char *folder) {
  for (size_t i = 0; i < COUNT_OF(skipped_folders); i++) {
    if (fnmatch(skipped_folders[i], path_name(folder), 0) == 0) return true;
  }
  for (size_t i = 0; i < COUNT_OF(generated_marks); i++) {
    if (holds(arena, folder, generated_marks[i])) return true;
  }
  return false;
}

static void add_file(Walk *walk, const char *path) {
  VEC_PUSH(walk->arena, walk->listing->files, arena_strdup(walk->arena, path));
  map_set(walk->scratch, &walk->seen, path, walk);
}

static void visit(Walk *walk, const char *folder, const Ignore *ignores) {
  map_set(walk->scratch, &walk->seen, folder, walk);
  FolderEntries entries;
  const char *cause = folder_list(walk->scratch, folder, &entries);
  if (cause) {
    VEC_PUSH(walk->arena, walk->listing->errors, arena_printf(walk->arena, "cannot list %s: %s", folder, cause));
    return;
  }
  ignores = read_ignores(walk->scratch, folder, ignores);
  StringList folders = {0};
  VEC_EACH (entry, entries) {
    if (walk->entries_left-- <= 0) break;
    bool is_source = file_type(entry->name).role != ROLE_NONE;
    if (string_equal(entry->name, ".git")) string_list_add(walk->scratch, &walk->repositories, folder);
    if (entry->name[0] == '.' || (entry->type == ENTRY_FILE && !is_source)) continue;
    const char *path = path_resolve(walk->scratch, folder, entry->name);
    bool is_folder = entry->type == ENTRY_FOLDER;
    if (!(is_folder ? walk->project.recursive : is_source) || is_ignored(walk->scratch, ignores, path, is_folder))
      continue;
    if (!is_folder)
      add_file(walk, path);
    else if (!folder_is_generated(walk->scratch, path))
      VEC_PUSH(walk->scratch, folders, path);
  }
  VEC_EACH (inner, folders) {
    if (walk->entries_left > 0) visit(walk, *inner, ignores);
  }
}

// What is committed is part of the project, whatever its folder is called and whatever .gitignore says.
static void add_tracked(void *context, TrackedEntry entry) {
  Walk *walk = context;
  if (!entry.is_submodule && file_type(entry.name).role == ROLE_NONE) return;
  const char *path = path_resolve(walk->scratch, walk->repository, entry.name);
  if (!path_is_within(path, walk->project.folder) || map_find(&walk->seen, path) || !file_exists(path)) return;
  if (!file_is_folder(path))
    add_file(walk, path);
  else if (entry.is_submodule)
    visit(walk, path, NULL);
}

bool folder_is_shared(const char *folder) {
  static const char *const shared[] = {"", "/", "/home", "/Users", "/tmp", "/var/tmp", "/usr", "/usr/local", NULL};
  if (string_is_one_of(folder + (IS_WINDOWS ? windows_volume_length(folder) : 0), shared)) return true;
  Arena *arena = arena_create();
  const char *home = known_path(arena, uv_os_homedir), *temporary = known_path(arena, uv_os_tmpdir);
  bool holds_one = (home && path_is_within(home, folder)) || (temporary && path_is_within(temporary, folder));
  arena_destroy(arena);
  return holds_one;
}

static const char *project_marked_by(Arena *arena, const char *folder, const char *name) {
  const char *marked = nearest_holding(arena, folder, name);
  return marked && !folder_is_shared(marked) ? marked : NULL;
}

static bool walk_within(Arena *arena, Project project, int64_t limit, Listing *listing) {
  Walk walk = {
      .arena = arena, .scratch = arena_create(), .listing = listing, .project = project, .entries_left = limit};
  const char *repository = project_marked_by(walk.scratch, project.folder, ".git");
  const char *enclosing = nearest_holding(walk.scratch, project.folder, ".git");
  if (enclosing) VEC_PUSH(walk.scratch, walk.repositories, enclosing);
  visit(&walk, project.folder, inherited_ignores(walk.scratch, project.folder, repository));
  for (uint32_t i = 0; project.recursive && i < walk.repositories.count && walk.entries_left > 0; i++) {
    walk.repository = walk.repositories.items[i];
    tracked_visit(walk.repository, add_tracked, &walk);
  }
  arena_destroy(walk.scratch);
  return walk.entries_left > 0;
}

void walk_folder(Arena *arena, const char *folder, Listing *listing) {
  walk_within(arena, (Project){folder, true}, INT64_MAX, listing);
}

bool walk_project(Arena *arena, Project project, StringList *files) {
  if (!project.recursive && folder_is_shared(project.folder)) return true;
  Listing listing = {0};
  if (!walk_within(arena, project, MAX_PROJECT_ENTRIES, &listing)) return false;
  string_list_extend(arena, files, listing.files);
  return true;
}

// The top of a source archive, which has no repository to mark it: `src` beside `include`.
static const char *archive_around(Arena *arena, const char *folder) {
  const char *top = project_marked_by(arena, folder, "include");
  return top && path_is_within(folder, path_resolve(arena, top, "src")) ? top : NULL;
}

Project project_find(Arena *arena, const char *folder, StringList opened) {
  const char *found = project_marked_by(arena, folder, ".git");
  if (!found) found = project_marked_by(arena, folder, "lanewise.toml");
  if (found) return (Project){found, true};
  VEC_EACH (candidate, opened) {
    if (!path_is_within(folder, *candidate) || folder_is_shared(*candidate)) continue;
    if (!found || path_is_within(*candidate, found)) found = *candidate;
  }
  const char *archive = archive_around(arena, folder);
  if (archive && !(found && path_is_within(archive, found))) found = archive;
  return found ? (Project){found, true} : (Project){folder, false};
}
