#include "tests/grammar/project.h"

static const char context[] =
    "typedef float T; template <int N> int f(int); template <class A> struct V { template <int> int get(); };"
    "namespace n { typedef int U; const int limit = 4; }";

static const char *statement_shape(Arena *arena, const char *statement) {
  Unit *unit = load_text(arena, arena_printf(arena, "%s void test(int a, int b, int *p) { %s }", context, statement));
  const Declaration *test = VEC_LAST(unit->declarations);
  const Node *function = unit_parse(unit, test), *node = node_first_named(node_field(function, "body"));
  if (function->broken) return "broken";
  return node_shape(arena, test, node_is(node, "expression_statement") ? node_first_named(node) : node);
}

#define CHECK_SHAPE(statement, shape) CHECK_STRING(statement_shape(arena, statement), shape)

TEST(a_less_than_that_compares_opens_no_template) {
  CHECK_SHAPE(
      "(y >= 0 && y < h && x >= 0 && x < w);",
      "parenthesized(binary(binary(binary(binary(y >= 0) && binary(y < h)) && binary(x >= 0)) && binary(x < w)))");
  CHECK_SHAPE("tid < n >> 1;", "binary(tid < binary(n >> 1))");
  CHECK_SHAPE("x < y && c > -1;", "binary(binary(x < y) && binary(c > unary(- 1)))");
  CHECK_SHAPE("g(a < b, b > (a));", "call(g argument_list(binary(a < b) binary(b > parenthesized(a))))");
  CHECK_SHAPE("v.x < b || b > (a);", "binary(binary(field(v . x) < b) || binary(b > parenthesized(a)))");
  CHECK_SHAPE("n::limit < a && b > (a);",
              "binary(binary(qualified_identifier(n limit) < a) && binary(b > parenthesized(a)))");
}

TEST(templates_keep_their_brackets) {
  CHECK_SHAPE("f<4>(a);", "call(template_function(f template_argument_list(4)) argument_list(a))");
  CHECK_SHAPE("unseen::g<1, 2>(a);",
              "call(qualified_identifier(unseen template_function(g template_argument_list(1 2))) argument_list(a))");
  CHECK_SHAPE("v.get<0>();",
              "call(field(v . dependent_name(template_method(get template_argument_list(0)))) argument_list())");
  CHECK_SHAPE("f<a < 2>(b);", "call(template_function(f template_argument_list(binary(a < 2))) argument_list(b))");
  CHECK_SHAPE("f<g(a)>(b);",
              "call(template_function(f template_argument_list(call(g argument_list(a)))) argument_list(b))");
  CHECK_CONTAINS(statement_shape(arena, "V<V<int>> v;"), "declaration(template_type(V");
}

TEST(a_name_in_parentheses_is_a_cast_only_if_it_is_a_type) {
  CHECK_SHAPE("(T)*p;", "cast(type_descriptor(T) pointer(* p))");
  CHECK_SHAPE("(T)-1;", "cast(type_descriptor(T) unary(- 1))");
  CHECK_SHAPE("(n::U)(a);", "cast(type_descriptor(qualified_identifier(n U)) parenthesized(a))");
  CHECK_SHAPE("(unseen_t)&a;", "cast(type_descriptor(unseen_t) pointer(& a))");
  CHECK_SHAPE("a == (UNSEEN) && b;", "binary(binary(a == parenthesized(UNSEEN)) && b)");
  CHECK_SHAPE("(a) - 1;", "binary(parenthesized(a) - 1)");
  CHECK_SHAPE("(p[a]) * (b);", "binary(parenthesized(subscript(p subscript_argument_list(a))) * parenthesized(b))");
  CHECK_SHAPE("(a * (b)) & b;", "binary(parenthesized(binary(a * parenthesized(b))) & b)");
  CHECK_SHAPE("(T)(a) * b;", "binary(cast(type_descriptor(T) parenthesized(a)) * b)");
  CHECK_SHAPE("sizeof(T) * a;", "binary(sizeof(type_descriptor(T)) * a)");
}

TEST(declarations_and_expressions_are_told_apart) {
  CHECK_SHAPE("T (*q)[4] = p;",
              "declaration(T init_declarator(array_declarator(parenthesized_declarator(pointer_declarator(q)) 4) p))");
  CHECK_SHAPE("a * p[b];", "binary(a * subscript(p subscript_argument_list(b)))");
  CHECK_SHAPE("g(a, b) = 0;", "assignment(call(g argument_list(a b)) = 0)");
  CHECK_SHAPE("b = decltype(a)(2.5);", "assignment(b = cast(type_descriptor(decltype(a)) parenthesized(2.5)))");
  CHECK_SHAPE("a && g(b);", "binary(a && call(g argument_list(b)))");
  CHECK_SHAPE(
      "dim3 grid(a, b), block(a * b);",
      "declaration(dim3 init_declarator(grid argument_list(a b)) init_declarator(block argument_list(binary(a * b))))");
}

TEST(what_the_grammar_lacks_still_parses) {
  static const char *const sources[] = {
      "struct S final { int operator()(int) const override; int &operator[](int); operator float *(); };",
      "template <class A = const int *, typename enable_if<A::on>::type * = nullptr> void g(V<A> v = {});",
      "extern template void g<4>(int);",
      "template class V<int>;",
      "using C = choose<true, LOAD_128<lib::word>, Plain>; void g(std::function<lib::ptr<I>(Source *, int)> make);",
      "void g() { k< < <n, {32, 8}> > >(); switch (n) { case 1 ... 4: asm(\"\" :: \"r\"(a) \"r\"(b)); } }",
      "struct I { virtual int f() const = 0; };",
      "template <class A> concept C = requires(A a) { a + 1; };",
      "template <class A> requires C<A> && (sizeof(A) > 1) struct W {};",
      "void g() { x = unsigned(y) + typename A::B(z) + w.operator()(1); p = new const T *[4]; }",
      "void g() { asm volatile(\"\" ::: \"memory\"); printf(\"%\" PRId64 \"\\n\", a and not b); }",
      "void g() { h([&] __device__ (int i) mutable { return i; }, []<size_t N>() {}); }"};
  for (size_t i = 0; i < COUNT_OF(sources); i++) CHECK_LACKS(unit_outline(arena, load_text(arena, sources[i])), "!");
}

TEST(a_node_spans_the_text_that_the_user_wrote) {
  Unit *unit = load_text(arena, "#define AT(p, i) p[i]\nint x = (n) - AT(a,  j);");
  const Declaration *declaration = unit->declarations.items[0];
  const Node *sum = node_field(node_field(unit_parse(unit, declaration), "declarator"), "value");
  CHECK_STRING(span_text(arena, node_span(declaration, node_field(sum, "left"))), "(n)");
  CHECK_STRING(span_text(arena, node_span(declaration, node_field(sum, "right"))), "AT(a, j)");
  CHECK_STRING(node_symbol_name(sum->symbol), "binary_expression");
}

TEST(an_assumption_is_an_expression_with_the_units_macros) {
  Unit *unit = load_text(arena, "#define TILE 32\n");
  const Declaration *sound = unit_expression(unit, "n % TILE == 0 && n < m");
  CHECK_STRING(node_shape(arena, sound, unit_parse(unit, sound)),
               "binary(binary(binary(n % 32) == 0) && binary(n < m))");
  CHECK(unit_parse(unit, unit_expression(unit, "n %"))->broken);
  CHECK(!unit_parse(unit, unit_expression(unit, "")));
}

static const Node *cached_tree(Arena *arena, ParseCache *cache, const char *text) {
  Unit *unit = project_load(arena, (const ProjectFile[]){{"/a.cu", text}, {0}}, (UnitOptions){.cache = cache});
  return unit_parse(unit, VEC_LAST(unit->declarations));
}

TEST(units_share_the_trees_of_headers_but_not_of_their_own_files) {
  UnitOptions options = {.shared_trees = shared_trees_create()};
  const ProjectFile files[] = {{"/a.cu", "#include \"a.h\"\nint own;"}, {"/a.h", "void included();"}, {0}};
  Unit *first = project_load(arena, files, options), *second = project_load(arena, files, options);
  CHECK(unit_parse(first, first->declarations.items[0]) == unit_parse(second, second->declarations.items[0]));
  CHECK(unit_parse(first, first->declarations.items[1]) != unit_parse(second, second->declarations.items[1]));
  memo_destroy(options.shared_trees);
}

TEST(a_tree_is_kept_while_its_declaration_keeps_its_shape) {
  ParseCache *cache = parse_cache_create();
  const Node *first = cached_tree(arena, cache, "int f() { return a + 1; }");
  memo_sweep(cache, 1);
  CHECK(cached_tree(arena, cache, "int g;\n\nint f() {\n  return b + 2; // edited\n}") == first);
  CHECK(cached_tree(arena, cache, "int f() { return a * 1; }") != first);
  memo_destroy(cache);
}
