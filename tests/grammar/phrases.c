#include "grammar/base/text.h"
#include "grammar/phrase.h"
#include "tests/support/test.h"

#include <string.h>

static const Phrase *read_text(PhraseReader *reader, const char *text) {
  return phrase_read_file(reader, source_create(reader->arena, "/a", text, (uint32_t)strlen(text)));
}

// The kinds of the named children, each broken one with a "!".
static const char *kinds_of(Arena *arena, const Phrase *phrase) {
  Text text = {.arena = arena};
  PHRASE_EACH (child, phrase)
    text_printf(&text, "%s%s%s", text.length ? " " : "", child->kind, child->broken ? "!" : "");
  return text_string(&text);
}

TEST(python_is_read_however_it_was_saved) {
  static const char *const texts[] = {
      "n = '''\ndef f'''\n@ti.kernel\ndef k():\n  x[i] = 1\n",
      "\xEF\xBB\xBFn = '\xE9' # caf\xE9\r\n@ti.kernel\r\n# why\r\ndef k():\r\n\tx[i] = 1",
      "n = 1\r@ti.kernel\rdef k():\r  x[i] = \\\r 1\r",
  };
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    const Phrase *root = read_text(&(PhraseReader){.arena = arena, .dialect = DIALECT_PYTHON}, texts[i]);
    CHECK_STRING(kinds_of(arena, root), "expression_statement decorated_definition");
    const Phrase *function = phrase_field(phrase_next(phrase_first(root)), "definition");
    const Phrase *store = phrase_field(phrase_first(phrase_first(phrase_field(function, "body"))), "left");
    REQUIRE(store);
    CHECK_STRING(span_text(arena, store->span), "x[i]");
    CHECK(phrase_says(phrase_field(function, "name"), "k"));
  }
}

TEST(rust_comments_strings_and_lifetimes_hide_nothing) {
  const char *text = "/* a /* b */ \xE9 */ const S: &str = r#\"\"\n}\n\"#;\n"
                     "fn f<'a>(c: &'a u8) {\n  g('{', '\xC3\xA9', \"\n}\n\");\n}\nmod m {\nfn h() {\n}\n}\n";
  const Phrase *root = read_text(&(PhraseReader){.arena = arena, .dialect = DIALECT_RUST}, text);
  CHECK_STRING(kinds_of(arena, root), "const_item function_item mod_item");
}

TEST(a_half_typed_definition_costs_only_itself) {
  const Phrase *python = read_text(&(PhraseReader){.arena = arena, .dialect = DIALECT_PYTHON},
                                   "def f():\n  x[(i = \n@ti.kernel\ndef k():\n  pass\n");
  const Phrase *rust =
      read_text(&(PhraseReader){.arena = arena, .dialect = DIALECT_RUST}, "fn f() {\n  if a {\n}\nfn k() {\n}\n");
  CHECK(python->broken && rust->broken);
  CHECK(phrase_child(python, "decorated_definition") && !phrase_child(python, "decorated_definition")->broken);
  CHECK_STRING(strrchr(kinds_of(arena, rust), ' '), " function_item");
}

TEST(the_inside_of_a_rust_macro_is_read_in_place) {
  const SourceFile *file = source_create(arena, "/a.rs", "m!(a + 1)", 9);
  const Phrase *block =
      phrase_read_statements(&(PhraseReader){.arena = arena, .dialect = DIALECT_RUST}, (Span){file, 3, 8});
  CHECK_STRING(kinds_of(arena, block), "binary_expression");
  CHECK_INT(phrase_field(phrase_first(block), "right")->span.begin, 7);
}

TEST(a_definition_that_nests_too_deeply_is_named) {
  Text text = {.arena = arena};
  for (int i = 0; i < 2 * UNIT_MAX_DEPTH; i++) text_add(&text, "-");
  text_add(&text, "1\ndef k():\n  pass\n");
  PhraseReader reader = {.arena = arena, .dialect = DIALECT_PYTHON};
  CHECK_STRING(kinds_of(arena, read_text(&reader, text.bytes)), "ERROR! function_definition");
  REQUIRE(reader.problems.count == 1);
  CHECK_CONTAINS(reader.problems.items[0].message, "nesting limit");
}
