// Reads a file and files its items, impl blocks, imports, kernels and launches.
#include "analysis/lower/cubecl/crate.h"

enum { MOST_NESTED_MACROS = 8 };

// Where the walk over a file is.
typedef struct {
  Crate *crate;
  const SourceFile *file;
  const Phrase *scope, *function;
  int macros, depth;
} Walk;

const char *rust_name(const Phrase *phrase) {
  static const char *const inner_fields[] = {"name", "function", "field", "type", "macro"};
  if (!phrase) return "";
  if (!phrase->child) return strncmp(phrase->text, "r#", 2) == 0 ? phrase->text + 2 : phrase->text;
  if (phrase_is(phrase, "array_type")) return "[]";
  if (phrase_is(phrase, "tuple_type") || phrase_is(phrase, "unit_type")) return "()";
  for (size_t i = 0; i < COUNT_OF(inner_fields); i++) {
    const Phrase *inner = phrase_field(phrase, inner_fields[i]);
    if (inner) return rust_name(inner);
  }
  return "";
}

bool rust_mentions(const Phrase *phrase, const char *word) {
  for (const Phrase *child = phrase ? phrase->child : NULL; child; child = child->next) {
    if (rust_mentions(child, word)) return true;
  }
  return phrase_says(phrase, word);
}

PhraseList crate_list(const Crate *crate, const void *scope, const char *name) {
  const PhraseList *list = map_get(&crate->lists, crate_key(scope, name));
  return list ? *list : (PhraseList){0};
}

static void file_under(Crate *crate, const void *scope, const char *name, const Phrase *phrase) {
  PhraseList *list = map_get(&crate->lists, crate_key(scope, name));
  if (!list) map_put(crate->arena, &crate->lists, crate_key(scope, name), list = ARENA_NEW(crate->arena, PhraseList));
  if (!list->count || VEC_LAST(*list) != phrase) VEC_PUSH(crate->arena, *list, phrase);
}

const Phrase *crate_outer(const Crate *crate, const Phrase *phrase) {
  return phrase->parent ? phrase->parent : map_get(&crate->invocations, map_key(phrase));
}

const Phrase *crate_enclosing(const Crate *crate, const Phrase *phrase, const char *kind) {
  do phrase = crate_outer(crate, phrase);
  while (phrase && !phrase_is(phrase, kind));
  return phrase;
}

const Phrase *crate_attribute(const Crate *crate, const Phrase *owner, const char *name) {
  const Phrase *item = map_get(&crate->attributes, map_key(owner));
  for (; phrase_is(item, "attribute_item"); item = phrase_next(item)) {
    if (strcmp(rust_name(phrase_first(phrase_first(item))), name) == 0) return phrase_first(item);
  }
  return NULL;
}

const Phrase *crate_arguments(Crate *crate, const Phrase *invocation) {
  const Phrase *brackets = phrase_child(invocation, "token_tree");
  if (!brackets || !brackets->child || brackets->span.end < brackets->span.begin + 2) return NULL;
  const Phrase *parsed = map_get(&crate->invocations, map_key(brackets->child));
  if (parsed) return parsed;
  parsed = phrase_read_statements(&crate->reader,
                                  (Span){brackets->span.file, brackets->span.begin + 1, brackets->span.end - 1});
  map_put(crate->arena, &crate->invocations, map_key(brackets->child), parsed);
  map_put(crate->arena, &crate->invocations, map_key(parsed), invocation);
  return parsed;
}

static void file_imports(const Walk *walk, const Phrase *tree, const char *prefix) {
  Arena *arena = walk->crate->arena;
  const Phrase *path = phrase_field(tree, "path"), *alias = phrase_field(tree, "alias");
  if (phrase_is(tree, "scoped_use_list")) {
    file_imports(walk, phrase_field(tree, "list"),
                 path ? arena_printf(arena, "%.200s%s::", prefix, span_text(arena, path->span)) : prefix);
  } else if (phrase_is(tree, "use_list")) {
    PHRASE_EACH (item, tree) file_imports(walk, item, prefix);
  } else if (tree) {
    const Phrase *target = alias ? path : tree;
    Import import = {rust_name(target),
                     arena_printf(arena, "%s%s", prefix, span_text(arena, (target ? target : tree)->span))};
    map_put(arena, &walk->crate->imports, crate_key(walk->file, alias ? alias->text : import.name),
            arena_copy(arena, &import, 1, sizeof import));
  }
}

// A block for one of its own type parameters is filed under no name.
static void file_implementation(Crate *crate, const Phrase *block) {
  const char *name = rust_name(phrase_field(block, "type"));
  PHRASE_EACH (parameter, phrase_field(block, "type_parameters")) {
    if (strcmp(rust_name(phrase_field(parameter, "name")), name) == 0) name = "";
  }
  file_under(crate, &crate->by_type, name, block);
  if (phrase_field(block, "trait")) file_under(crate, &crate->by_trait, rust_name(phrase_field(block, "trait")), block);
}

static void file_item(const Walk *walk, const Phrase *item) {
  Crate *crate = walk->crate;
  const Phrase *owner = walk->scope->parent;
  bool is_member = phrase_is(owner, "impl_item") || phrase_is(owner, "trait_item");
  file_under(crate, is_member ? owner : walk->scope, rust_name(item), item);
  if (!is_member) file_under(crate, walk->file, rust_name(item), item);
  const Phrase *options = phrase_field(crate_attribute(crate, item, "cube"), "arguments");
  if (walk->file == crate->root && phrase_is(item, "function_item") &&
      (rust_mentions(options, "launch") || rust_mentions(options, "launch_unchecked")))
    VEC_PUSH(crate->arena, crate->kernels, item);
}

static void file_call(const Walk *walk, const Phrase *callee) {
  Crate *crate = walk->crate;
  if (phrase_is(callee, "generic_function")) callee = phrase_field(callee, "function");
  const char *name = rust_name(callee);
  bool launches = phrase_is(callee, "scoped_identifier") && is_one_of(name, "launch launch_unchecked");
  if (launches)
    VEC_PUSH(crate->arena, crate->launches, callee);
  else if (walk->function)
    file_under(crate, &crate->by_callee, name, walk->function);
}

static void walk_children(Walk walk, const Phrase *parent);

static bool speaks_of_kernels(const Phrase *phrase) {
  return rust_mentions(phrase, "cube") || rust_mentions(phrase, "launch") || rust_mentions(phrase, "launch_unchecked");
}

// Only a macro that may make a kernel or a launch is expanded ahead of its use.
static void walk_invocation(Walk walk, const Phrase *invocation) {
  Crate *crate = walk.crate;
  PhraseList definitions = crate_list(crate, walk.file, rust_name(invocation));
  if (walk.macros++ == MOST_NESTED_MACROS) return;
  if (definitions.count && phrase_is(VEC_LAST(definitions), "macro_definition")) {
    if (speaks_of_kernels(VEC_LAST(definitions)))
      walk_children(walk, macro_expand(crate, invocation, VEC_LAST(definitions)));
  } else if (speaks_of_kernels(phrase_child(invocation, "token_tree")) &&
             strncmp(rust_name(invocation), "quote", 5) != 0) {
    walk_children(walk, crate_arguments(crate, invocation));
  }
}

static void walk_phrase(Walk walk, const Phrase *phrase) {
  if (is_one_of(phrase->kind,
                "function_item struct_item enum_item trait_item type_item const_item static_item macro_definition"))
    file_item(&walk, phrase);
  if (phrase_is(phrase, "function_item")) walk.function = phrase;
  if (phrase_is(phrase, "impl_item")) file_implementation(walk.crate, phrase);
  if (phrase_is(phrase, "call_expression")) file_call(&walk, phrase_field(phrase, "function"));
  if (phrase_is(phrase, "block") || phrase_is(phrase, "declaration_list")) walk.scope = phrase;
  if (phrase_is(phrase, "use_declaration"))
    file_imports(&walk, phrase_field(phrase, "argument"), "");
  else if (phrase_is(phrase, "macro_invocation"))
    walk_invocation(walk, phrase);
  else if (!phrase_is(phrase, "macro_definition"))
    walk_children(walk, phrase);
}

static void walk_children(Walk walk, const Phrase *parent) {
  const Phrase *attributes = NULL;
  if (++walk.depth > UNIT_MAX_DEPTH) return;
  PHRASE_EACH (child, parent) {
    if (phrase_is(child, "attribute_item")) {
      if (!attributes) attributes = child;
      continue;
    }
    if (attributes) map_put(walk.crate->arena, &walk.crate->attributes, map_key(child), attributes);
    attributes = NULL;
    if (child->child) walk_phrase(walk, child);
  }
}

void crate_load(Crate *crate, const SourceFile *file) {
  if (map_get(&crate->loaded, map_key(file))) return;
  const Phrase *root = phrase_read_file(&crate->reader, file);
  map_put(crate->arena, &crate->loaded, map_key(file), root);
  if (!file->built_in) VEC_PUSH(crate->arena, crate->program->files, file);
  walk_children((Walk){.crate = crate, .file = file, .scope = root}, root);
}
