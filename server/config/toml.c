#include "server/config/toml.h"

#include "grammar/base/text.h"
#include "server/base/json.h"
#include "server/base/strings.h"

#include <stdlib.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_toml(void);

enum { MAX_DEPTH = 32 };

typedef struct {
  Arena *arena;
  const char *text;
  TomlError *error;
  Map members; // by table and key
} Reader;

static bool is(TSNode node, const char *type) { return string_equal(ts_node_type(node), type); }
static uint32_t line_of(TSNode node) { return ts_node_start_point(node).row + 1; }

static void fail(Reader *reader, TSNode node, const char *message) {
  if (!reader->error->message) *reader->error = (TomlError){line_of(node), message};
}

static char *text_of(const Reader *reader, TSNode node) {
  uint32_t begin = ts_node_start_byte(node);
  return arena_string(reader->arena, reader->text + begin, ts_node_end_byte(node) - begin);
}

// TOML's escapes are JSON's, but for \U.
static const char *read_string(Reader *reader, TSNode node) {
  char *text = text_of(reader, node);
  if (*text != '"' && *text != '\'') return text;
  if (text[1] == text[0] && text[2]) fail(reader, node, "no setting takes a multi-line string");
  if (*text == '\'') return arena_string(reader->arena, text + 1, strlen(text) - 2);
  cJSON *decoded = json_parse(text, strlen(text), NULL);
  if (!decoded) fail(reader, node, "write the character itself in place of its \\U escape");
  const char *string = arena_strdup(reader->arena, decoded ? decoded->valuestring : "");
  cJSON_Delete(decoded);
  return string;
}

static int64_t read_integer(const Reader *reader, TSNode node) {
  Text digits = {.arena = reader->arena};
  for (char *rest = text_of(reader, node); rest;) text_add(&digits, strsep(&rest, "_"));
  const char *text = text_string(&digits);
  int base = text[0] != '0' ? 10 : text[1] == 'x' ? 16 : text[1] == 'o' ? 8 : text[1] == 'b' ? 2 : 10;
  return strtoll(base == 10 ? text : text + 2, NULL, base);
}

static Toml *add_item(Reader *reader, Toml *parent, const char *key, TSNode node) {
  Toml *item = ARENA_NEW(reader->arena, Toml);
  *item = (Toml){.key = key, .line = line_of(node)};
  VEC_PUSH(reader->arena, parent->items, item);
  return item;
}

// What a key, dotted or not, names in `table`. It is made if it is new.
static Toml *find_member(Reader *reader, Toml *table, TSNode key, int depth) {
  if (depth > MAX_DEPTH) {
    fail(reader, key, "the key has too many parts");
  } else if (is(key, "dotted_key")) {
    table = find_member(reader, table, ts_node_named_child(key, 0), depth + 1);
    if (table->kind == TOML_ARRAY && table->items.count) table = VEC_LAST(table->items);
    if (table->kind != TOML_TABLE) fail(reader, key, arena_printf(reader->arena, "'%s' is not a table", table->key));
    key = ts_node_named_child(key, 1);
  }
  const char *name = read_string(reader, key);
  uint64_t slot = hash_string(map_key(table), name);
  if (!map_get(&reader->members, slot))
    map_put(reader->arena, &reader->members, slot, add_item(reader, table, name, key));
  return map_get(&reader->members, slot);
}

static Toml *member_named_by(Reader *reader, Toml *table, TSNode entry) {
  return find_member(reader, table, ts_node_named_child(entry, 0), 0);
}

static Toml *define(Reader *reader, Toml *member, TSNode entry) {
  bool has_members = member->items.count && !is(entry, "table");
  if (member->defined || has_members)
    fail(reader, entry, arena_printf(reader->arena, "'%s' is set twice", member->key));
  member->defined = true;
  return member;
}

static void read_value(Reader *reader, Toml *value, TSNode node, int depth);

static void read_child(Reader *reader, Toml *parent, TSNode child, int depth) {
  if (is(child, "pair")) {
    read_value(reader, define(reader, member_named_by(reader, parent, child), child), ts_node_named_child(child, 1),
               depth);
  } else if (is(child, "table")) {
    read_value(reader, define(reader, member_named_by(reader, parent, child), child), child, depth);
  } else if (is(child, "table_array_element")) {
    Toml *array = member_named_by(reader, parent, child);
    if (array->kind != TOML_ARRAY) define(reader, array, child)->kind = TOML_ARRAY;
    read_value(reader, add_item(reader, array, array->key, child), child, depth);
  } else if (parent->kind == TOML_ARRAY && !is(child, "comment")) {
    read_value(reader, add_item(reader, parent, parent->key, child), child, depth);
  }
}

static void read_value(Reader *reader, Toml *value, TSNode node, int depth) {
  static const char *const tables[] = {"document", "table", "table_array_element", "inline_table", NULL};
  if (depth > MAX_DEPTH) fail(reader, node, "the value is nested too deeply");
  if (is(node, "string")) {
    value->kind = TOML_STRING;
    value->string = read_string(reader, node);
  } else if (is(node, "integer")) {
    value->kind = TOML_INTEGER;
    value->integer = read_integer(reader, node);
  } else if (is(node, "array") || string_is_one_of(ts_node_type(node), tables)) {
    value->kind = is(node, "array") ? TOML_ARRAY : TOML_TABLE;
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    bool more = ts_tree_cursor_goto_first_child(&cursor);
    for (; more && !reader->error->message; more = ts_tree_cursor_goto_next_sibling(&cursor)) {
      TSNode child = ts_tree_cursor_current_node(&cursor);
      if (ts_node_is_named(child)) read_child(reader, value, child, depth + 1);
    }
    ts_tree_cursor_delete(&cursor);
  } else {
    value->kind = TOML_OTHER;
  }
}

// An error node may start with lines that were fine, so the fault is at its first child that is no whole entry.
static TSNode first_fault(TSNode root) {
  static const char *const entries[] = {"pair", "table", "table_array_element", "comment", NULL};
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  TSNode fault = root;
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
    TSNode child = ts_tree_cursor_current_node(&cursor);
    bool broken =
        ts_node_has_error(child) || (ts_node_is_error(fault) && !string_is_one_of(ts_node_type(child), entries));
    if (broken) fault = child;
    more = broken ? ts_tree_cursor_goto_first_child(&cursor) : ts_tree_cursor_goto_next_sibling(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return fault;
}

const Toml *toml_parse(Arena *arena, const char *text, uint32_t size, TomlError *error) {
  Reader reader = {.arena = arena, .text = text, .error = error};
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_toml());
  TSTree *tree = ts_parser_parse_string(parser, NULL, text, size);
  TSNode root = ts_tree_root_node(tree);
  Toml *document = ARENA_NEW(arena, Toml);
  if (ts_node_has_error(root))
    fail(&reader, first_fault(root), "this is not valid TOML; look for a missing quote, bracket, comma or value");
  else
    read_value(&reader, document, root, 0);
  ts_tree_delete(tree);
  ts_parser_delete(parser);
  return document;
}
