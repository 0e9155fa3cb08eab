#include "server/cli/command.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/check/baseline.h"
#include "server/cli/fixing.h"
#include "server/platform/system.h"
#include "server/platform/windows_path.h"
#include "server/report/describe.h"

typedef struct {
  Arena *arena;
  const Options *options;
  const Console *console;
  Baseline baseline;
  StringList named, named_folders;
  StringList folders; // those of the named files too
  Listing listing;
} Command;

int console_complain(const Console *console, const char *message) {
  Arena *arena = arena_create();
  const char *prefix = arena_printf(arena, "%s/", console->folder), *found = strstr(message, prefix);
  if (found && (found == message || found[-1] == ' '))
    message = arena_printf(arena, "%.*s%s", (int)(found - message), message, found + strlen(prefix));
  if (IS_WINDOWS) message = windows_paths_in(arena, message);
  fprintf(console->errors, "lanewise: %s\n", utf8_printable(arena, message, strlen(message)));
  arena_destroy(arena);
  return EXIT_TROUBLE;
}

static const char *path_flag(const Command *command, FlagId id) {
  const char *value = command->options->given[id];
  return value ? path_resolve(command->arena, command->console->folder, value) : NULL;
}

static void add_path(Command *command, const char *path) {
  bool is_folder = file_is_folder(path);
  if (is_folder) walk_folder(command->arena, path, &command->listing);
  VEC_PUSH(command->arena, *(is_folder ? &command->named_folders : &command->named), path);
  VEC_PUSH(command->arena, command->folders, is_folder ? path : path_parent(command->arena, path));
}

static Workspace *open_workspace(Command *command, Store *store) {
  const Options *options = command->options;
  const char *input_path = path_flag(command, FLAG_STDIN_FILENAME), *working = command->console->folder;
  VEC_EACH (path, options->paths) add_path(command, *path);
  if (!options->paths.count) add_path(command, input_path ? input_path : working);
  string_list_sort(&command->folders);
  string_list_sort(&command->listing.errors);
  StringList files = {0};
  string_list_extend(command->arena, &files, command->listing.files);
  string_list_extend(command->arena, &files, command->named);
  Index *index = index_create(store, files, command->folders, (StringList){&working, 1, 1}, options->jobs);
  Workspace *workspace = workspace_create(store, index);
  index_release(index);
  if (input_path) {
    Snapshot *input = snapshot_from_text(input_path, command->console->input.text, command->console->input.size);
    workspace_add_unsaved(workspace, input);
    snapshot_release(input);
  }
  return workspace;
}

static CheckRequest request_for(const Command *command, Caches *caches, Workspace *workspace) {
  const Options *options = command->options;
  const Console *console = command->console;
  return (CheckRequest){
      .caches = caches,
      .workspace = workspace,
      .settings = &options->settings,
      .config = options->config,
      .named = command->named,
      .found = command->listing.files,
      .shard = options->shard,
      .jobs = options->jobs,
      .keep_accesses = options->mode == FLAG_FACTS || options->format->needs_facts,
      .explains = options->mode == FLAG_FACTS,
      .dumps_ir = options->given[FLAG_DUMP_IR],
      .baseline = options->given[FLAG_BASELINE] ? &command->baseline : NULL,
      .cancelled = console->cancelled,
      .progress = console->progress,
      .context = console->context,
  };
}

static int complain_of_each(const Console *console, StringList messages) {
  VEC_EACH (message, messages) console_complain(console, *message);
  return messages.count ? EXIT_TROUBLE : EXIT_CLEAN;
}

static int write_baseline(const Command *command, const Results *results, bool complete) {
  const Console *console = command->console;
  if (!complete) return console_complain(console, "the baseline was not written, since some input could not be read");
  const char *error =
      baseline_write(command->arena, path_flag(command, FLAG_WRITE_BASELINE), results, command->named_folders);
  if (error) return console_complain(console, error);
  fprintf(console->output, "Accepted %u finding%s into the baseline.\n", results->issues.count,
          plural(results->issues.count));
  return EXIT_CLEAN;
}

static bool fails(const Options *options, const Results *results) {
  Severity threshold = SEVERITY_ERROR;
  const char *level = options->given[FLAG_FAIL_ON];
  if (options->mode != FLAG_CHECK || (level && !severity_parse(level, &threshold))) return false;
  VEC_EACH (issue, results->issues) {
    if (issue->finding.severity >= threshold) return true;
  }
  return false;
}

// What fails a check is shown, and so is the reason why nothing was analysed.
static bool shows_notes(const Options *options, const Results *results) {
  const char *level = options->given[FLAG_FAIL_ON];
  return options->given[FLAG_NOTES] || (level && string_equal(level, "note")) || !results->kernels.count;
}

// A hook passes every Python and Rust file of a commit, and few have kernels.
static bool are_plain_scripts(const Options *options, const Results *results) {
  VEC_EACH (path, options->paths) {
    if (dialect_of(*path) == DIALECT_C) return false;
  }
  return options->paths.count && !results->issues.count && !results->excluded_files;
}

// A gate that is pointed at the wrong folder must not pass. A hook's files and a shard's share may well have no kernel.
static int complain_if_empty(const Command *command, const Results *results) {
  const Options *options = command->options;
  if (results->checked.count || options->mode != FLAG_CHECK || command->named.count || options->shard.count)
    return EXIT_CLEAN;
  StringList names = {0};
  VEC_EACH (folder, command->named_folders)
    VEC_PUSH(command->arena, names,
             arena_printf(command->arena, "'%s'", path_relative(command->arena, command->console->folder, *folder)));
  const char *folders = string_list_join(command->arena, names, " or ");
  return console_complain(command->console,
                          arena_printf(command->arena, "no kernel found in %s, so nothing was checked", folders));
}

static int complain_of_input(const Command *command, const Results *results) {
  complain_of_each(command->console, results->warnings);
  return complain_of_each(command->console, command->listing.errors) |
         complain_of_each(command->console, results->errors);
}

static int report(const Command *command, const Results *results) {
  const Options *options = command->options;
  const Console *console = command->console;
  if (results->config_errors.count) return complain_of_each(console, results->config_errors);
  int trouble = complain_of_input(command, results);
  if (options->given[FLAG_WRITE_BASELINE])
    return !trouble && complain_if_empty(command, results) ? EXIT_TROUBLE : write_baseline(command, results, !trouble);
  Printer printer = {.stream = console->output,
                     .arena = command->arena,
                     .results = results,
                     .folder = console->folder,
                     .facts = options->mode == FLAG_FACTS,
                     .colour = console->colour,
                     .notes = shows_notes(options, results),
                     .details = options->given[FLAG_DETAILS]};
  (options->given[FLAG_DUMP_IR]      ? print_ir
   : options->given[FLAG_STATISTICS] ? print_statistics
                                     : options->format->print)(&printer);
  // When nothing could be read, the complaint says it all.
  if ((!trouble && !are_plain_scripts(options, results)) || results->runs.count) {
    fflush(console->output);
    fprintf(options->format->for_terminal ? console->output : console->errors, "%s\n",
            describe_results(command->arena, results));
  }
  if (!trouble) trouble = complain_if_empty(command, results);
  return trouble ? trouble : fails(options, results) ? EXIT_FINDINGS : EXIT_CLEAN;
}

static int fix_and_report(const Command *command, CheckRequest *request, Results **results) {
  const Console *console = command->console;
  bool only_diff = command->options->given[FLAG_DIFF];
  request->progress = NULL;
  int status = fixing_run(command->arena, console, command->options, request, results);
  if (!*results || status == EXIT_TROUBLE) return EXIT_TROUBLE;
  if (!only_diff) return report(command, *results);
  return complain_of_input(command, *results) || complain_if_empty(command, *results) ? EXIT_TROUBLE : status;
}

static int perform(Command *command, Caches *caches) {
  const char *baseline = path_flag(command, FLAG_BASELINE);
  const char *error = baseline ? baseline_load(command->arena, baseline, &command->baseline) : NULL;
  if (error) return console_complain(command->console, error);
  CheckRequest request = request_for(command, caches, open_workspace(command, caches->store));
  Results *results = check_run(&request);
  if (request.progress) request.progress(request.context, 0, 0);
  bool fixes = command->options->given[FLAG_FIX] || command->options->given[FLAG_DIFF];
  int status = EXIT_TROUBLE;
  if (results)
    status =
        fixes && !results->config_errors.count ? fix_and_report(command, &request, &results) : report(command, results);
  results_destroy(results);
  workspace_destroy(request.workspace);
  return status;
}

int command_run(const Options *options, const Console *console, Caches *caches) {
  Command command = {.arena = arena_create(), .options = options, .console = console};
  int status = perform(&command, caches);
  arena_destroy(command.arena);
  return status;
}
