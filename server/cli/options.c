#include "server/cli/options.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"

#include <stdlib.h>

enum { DEFAULT_IDLE_SECONDS = 600 };

typedef struct {
  Arena *arena;
  const char *folder;
  Options *options;
} Parser;

// Reads a positive number that `stop` ends, and moves past both.
static bool read_count(const char **text, char stop, uint32_t *count) {
  char *end = NULL;
  long long value = strtoll(*text, &end, 10);
  *text = end + 1;
  *count = (uint32_t)value;
  return *end == stop && value >= 1 && value <= INT32_MAX;
}

static const char *set_count(const char *value, uint32_t *count) {
  return read_count(&value, '\0', count) ? NULL : "it takes a positive number";
}

static const char *set_max_elements(Settings *settings, const char *value) {
  char *end = NULL;
  long long count = strtoll(value, &end, 10);
  return settings_set_max_elements(settings, *end ? 0 : count);
}

static const char *set_shard(const Parser *parser, const char *value) {
  Shard *shard = &parser->options->shard;
  if (!read_count(&value, '/', &shard->index) || !read_count(&value, '\0', &shard->count) ||
      shard->index > shard->count)
    return "it takes I/N with I from 1 to N, such as 2/4";
  shard->index--;
  shard->folder = parser->folder;
  return NULL;
}

static const char *set_rule(const Parser *parser, const char *value) {
  const char *level = strchr(value, '=');
  if (!level) return "it takes ID=LEVEL, such as uncoalesced=off";
  const char *rule = arena_string(parser->arena, value, (size_t)(level - value));
  return settings_set_level(parser->arena, &parser->options->settings, rule, level + 1);
}

static const char *set_mode(const Parser *parser, FlagId id) {
  Options *options = parser->options;
  if (options->mode != id && options->given[options->mode])
    return arena_printf(parser->arena, "it cannot be used with %s", flag_get(options->mode)->name);
  options->mode = id;
  return NULL;
}

static const char *apply(const Parser *parser, FlagId id, const char *value) {
  Arena *arena = parser->arena;
  Options *options = parser->options;
  Settings *settings = &options->settings;
  switch (id) {
  case FLAG_CHECK:
  case FLAG_FACTS:
  case FLAG_STDIO:
  case FLAG_DAEMON:
  case FLAG_EXPLAIN:
  case FLAG_COMPLETIONS: return set_mode(parser, id);
  case FLAG_DEFINE: return settings_add_define(arena, settings, value);
  case FLAG_INCLUDE: VEC_PUSH(arena, settings->include_folders, path_resolve(arena, parser->folder, value)); break;
  case FLAG_TARGET: return settings_set_target(arena, settings, value);
  case FLAG_LANGUAGE: return settings_set_language(arena, settings, value);
  case FLAG_BLOCK: return shape_parse(value, true, settings->launch.block);
  case FLAG_GRID: return shape_parse(value, false, settings->launch.grid);
  case FLAG_ASSUME:
    if (!assumption_is_expression(value)) return arena_printf(arena, "'%s' is not a C expression", value);
    VEC_PUSH(arena, settings->launch.assumptions, value);
    break;
  case FLAG_INSTANTIATE:
    VEC_PUSH(arena, settings->launch.instances, value);
    return instance_check(*value == '<' ? "" : value);
  case FLAG_MAX_ELEMENTS: return set_max_elements(settings, value);
  case FLAG_RULE: return set_rule(parser, value);
  case FLAG_CONFIG: options->config.path = path_resolve(arena, parser->folder, value); break;
  case FLAG_ISOLATED: options->config.isolated = true; break;
  case FLAG_COMPILE_COMMANDS: settings->compile_commands = path_resolve(arena, parser->folder, value); break;
  case FLAG_FORMAT:
    for (uint32_t i = 0; format_at(i); i++)
      options->format = string_equal(format_at(i)->name, value) ? format_at(i) : options->format;
    break;
  case FLAG_SHARD: return set_shard(parser, value);
  case FLAG_JOBS: return set_count(value, &options->jobs);
  case FLAG_IDLE_TIMEOUT: return set_count(value, &options->idle_seconds);
  case FLAG_CLIENT_PROCESS: return set_count(value, &options->client_process);
  default: break;
  }
  return NULL;
}

static const char *check_choice(Arena *arena, FlagId id, const char *value) {
  StringList choices = flag_choices(arena, id);
  VEC_EACH (choice, choices) {
    if (string_equal(*choice, value)) return NULL;
  }
  return choices.count ? arena_printf(arena, "'%s' is not one of %s", value, string_list_join(arena, choices, ", "))
                       : NULL;
}

// Also finds a value that is attached to the flag, as in -DN=4 and --target=sm_80.
static FlagId find_flag(const char *argument, const char **value) {
  if (string_equal(argument, "-h")) return FLAG_HELP;
  for (FlagId id = 0; id < FLAG_COUNT; id++) {
    const char *name = flag_get(id)->name;
    if (!string_starts_with(argument, name)) continue;
    const char *rest = argument + strlen(name);
    bool is_long = name[1] == '-';
    if (is_long && *rest && *rest != '=') continue;
    if (*rest) *value = rest + is_long;
    return id;
  }
  return FLAG_COUNT;
}

static const char *parse_flag(const Parser *parser, StringList arguments, uint32_t *at) {
  Arena *arena = parser->arena;
  const char *argument = arguments.items[*at], *value = NULL;
  FlagId id = find_flag(argument, &value);
  if (id == FLAG_COUNT) return arena_printf(arena, "unknown flag '%s'; see --help", argument);
  const Flag *flag = flag_get(id);
  if (value && !flag->value) return arena_printf(arena, "%s takes no value", flag->name);
  if (!value && flag->value && *at + 1 < arguments.count) value = arguments.items[++*at];
  if (flag->value && (!value || !*value)) return arena_printf(arena, "%s needs a value: %s", flag->name, flag->value);
  if (!value) value = "";
  // A target has more spellings than the completions list.
  const char *error = id == FLAG_TARGET ? NULL : check_choice(arena, id, value);
  if (!error) error = apply(parser, id, value);
  parser->options->given[id] = value;
  return error ? arena_printf(arena, "%s: %s", flag->name, error) : NULL;
}

static bool wants_fixes(const Options *options) { return options->given[FLAG_FIX] || options->given[FLAG_DIFF]; }

static const char *check_fixing(Arena *arena, const Options *options) {
  static const FlagId excluded[] = {FLAG_STDIN_FILENAME, FLAG_WRITE_BASELINE, FLAG_SHARD, FLAG_DUMP_IR};
  const char *name = flag_get(options->given[FLAG_DIFF] ? FLAG_DIFF : FLAG_FIX)->name;
  if (options->mode != FLAG_CHECK) return arena_printf(arena, "%s needs --check", name);
  for (size_t i = 0; i < COUNT_OF(excluded); i++) {
    if (options->given[excluded[i]])
      return arena_printf(arena, "%s cannot be used with %s", name, flag_get(excluded[i])->name);
  }
  return NULL;
}

static const char *check_combination(Arena *arena, const Options *options) {
  const char *const *given = options->given;
  bool reports = options->mode == FLAG_CHECK || options->mode == FLAG_FACTS;
  if (options->paths.count && !reports) return "a path needs --check or --facts; see --help";
  for (FlagId id = FLAG_FORMAT; id <= FLAG_SHARD && !reports; id++) {
    if (given[id]) return arena_printf(arena, "%s needs --check or --facts", flag_get(id)->name);
  }
  if (options->mode == FLAG_FACTS && !options->format->shows_facts)
    return arena_printf(arena, "the %s format holds only findings; use it with --check", options->format->name);
  if (given[FLAG_STDIN_FILENAME] && options->paths.count) return "--stdin-filename cannot be used with a path";
  if (given[FLAG_STATISTICS] && options->format != format_at(0)) return "--statistics is printed only as text";
  if (given[FLAG_DUMP_IR] && options->format != format_at(0)) return "--dump-ir is printed only as text";
  if (given[FLAG_WRITE_BASELINE] && (given[FLAG_BASELINE] || given[FLAG_SHARD]))
    return "--write-baseline needs every finding, so it cannot be used with --baseline or --shard";
  if (given[FLAG_UNSAFE_FIXES] && !wants_fixes(options)) return "--unsafe-fixes needs --fix or --diff";
  if (given[FLAG_DETAILS] && options->mode != FLAG_FACTS) return "--details needs --facts";
  return wants_fixes(options) ? check_fixing(arena, options) : NULL;
}

const char *options_parse(Arena *arena, StringList arguments, const char *folder, Options *options) {
  *options = (Options){
      .mode = FLAG_STDIO, .format = format_at(0), .jobs = processor_count(), .idle_seconds = DEFAULT_IDLE_SECONDS};
  Parser parser = {arena, folder, options};
  bool only_paths = false, dash = false;
  for (uint32_t i = 0; i < arguments.count; i++) {
    const char *argument = arguments.items[i], *error = NULL;
    if (only_paths || argument[0] != '-')
      VEC_PUSH(arena, options->paths, file_true_case(arena, path_resolve(arena, folder, argument)));
    else if (string_equal(argument, "--"))
      only_paths = true;
    else if (string_equal(argument, "-"))
      dash = true;
    else
      error = parse_flag(&parser, arguments, &i);
    if (error) return error;
  }
  if (options->given[FLAG_HELP] || options->given[FLAG_VERSION]) {
    options->mode = options->given[FLAG_HELP] ? FLAG_HELP : FLAG_VERSION;
    return NULL;
  }
  if (wants_fixes(options) && !options->given[options->mode]) options->mode = FLAG_CHECK;
  if (options->given[FLAG_DUMP_IR] && !options->given[options->mode]) options->mode = FLAG_FACTS;
  if (dash && !options->given[FLAG_STDIN_FILENAME]) return "reading standard input needs --stdin-filename";
  return check_combination(arena, options);
}

bool options_suit_daemon(const Options *options) {
  bool reports = options->mode == FLAG_CHECK || options->mode == FLAG_FACTS;
  return options->mode == FLAG_STDIO || (reports && !options->given[FLAG_STDIN_FILENAME] &&
                                         !options->given[FLAG_WRITE_BASELINE] && !wants_fixes(options));
}
