#include "tests/grammar/project.h"

#define CHECK_OUTLINE(source, outline) CHECK_STRING(unit_outline(arena, load_text(arena, source)), outline)

TEST(declarations_are_named) {
  CHECK_OUTLINE("static const int a = f(1, 2), *b[4] = {0}, (*c)(int);", "a,b,c");
  CHECK_OUTLINE("typedef struct S { int x; } T, *P; typedef void (*F)(int); using U = int;", "S,T,P F U");
  CHECK_OUTLINE("enum E { A = 1 << 2, B }; enum class C : int { D };", "E,A,B C");
  CHECK_OUTLINE("template <class T, int N = (4 > 2)> struct V {}; template <> struct V<int, 1> {};", "V V");
  CHECK_OUTLINE("V operator+(V a, V b) { return a; } bool operator<(V, V); V &operator+=(V &a, V b) {}",
                "operator+ operator< operator+=");
  CHECK_OUTLINE("using namespace std; using std::min; namespace cg = a::b; static_assert(1, \"\");", "using min cg -");
  CHECK_OUTLINE("std::pair<int, int> f(int a = 1) { return {}; } auto g = [](int x) { return x; };", "f g");
}

TEST(a_member_defined_outside_has_the_name_of_its_class) {
  CHECK_OUTLINE("S::S(int a) : x{a}, y(a) {} S::~S() {} template <class T> T V<T>::get() const { return 0; }", "S S V");
  CHECK_OUTLINE("namespace n { void f(); } void n::f() {} int n::S::operator[](int) { return 0; }", "n::f f S");
}

TEST(namespaces_are_scopes_unless_they_are_transparent) {
  CHECK_OUTLINE("namespace a::b { int x; namespace { int y; } inline namespace v1 { int z; } } extern \"C\" { int w; }"
                "extern \"C\" void f();",
                "a::b::x a::b::y a::b::z w f");
  Unit *unit = load_text(arena, "namespace a { int x; } namespace a { int x; }");
  DeclarationList found = unit_find(unit, unit_intern(unit, "x"));
  REQUIRE(found.count == 2);
  CHECK(found.items[0]->scope == found.items[1]->scope);
}

TEST(what_the_grammar_rejects_becomes_attributes) {
  Unit *unit = load_text(arena, "__global__ void __launch_bounds__(2 * N, 1) k(float *__restrict__ p) {\n"
                                "  __shared__ __attribute__((unused, aligned(16))) float s[4];\n"
                                "  if (p) _Pragma(\"unroll 4\") for (;;) [[likely]] {}\n  j<< <1, 1>> >();\n}");
  const Declaration *kernel = unit->declarations.items[0];
  CHECK(kernel->is_kernel && kernel->has_body && kernel->has_launch);
  CHECK_STRING(unit_outline(arena, unit), "k");
  const struct {
    AttributeKind kind;
    const char *before, *argument;
  } expected[] = {{ATTRIBUTE_KERNEL, "void", NULL},
                  {ATTRIBUTE_LAUNCH_BOUNDS, "k", "binary(2 * N)"},
                  {ATTRIBUTE_SHARED, "float", NULL},
                  {ATTRIBUTE_ALIGN, "float", "16"},
                  {ATTRIBUTE_UNROLL, "for", "4"}};
  REQUIRE(kernel->attributes.count == COUNT_OF(expected));
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    const Attribute *attribute = &kernel->attributes.items[i];
    const Declaration *argument = attribute->arguments;
    CHECK_INT(attribute->kind, expected[i].kind);
    CHECK_STRING(kernel->tokens[attribute->before].text, expected[i].before);
    CHECK_STRING(argument ? node_shape(arena, argument, unit_parse(unit, argument)) : NULL, expected[i].argument);
  }
}

TEST(pragma_pack_packs_the_structs_under_it) {
  Unit *unit = load_text(arena, "#pragma pack(push, 1)\nstruct A {};\n#pragma pack(pop)\nstruct B {};");
  REQUIRE(unit->declarations.items[0]->attributes.count == 1);
  CHECK_INT(unit->declarations.items[0]->attributes.items[0].kind, ATTRIBUTE_PRAGMA_PACK);
  CHECK_INT(unit->declarations.items[1]->attributes.count, 0);
}

TEST(qualifiers_cannot_be_defined_away) {
  CHECK(load_text(arena, "#define __global__\n__global__ void k() {}")->declarations.items[0]->is_kernel);
}

TEST(opencl_has_its_own_keywords) {
  const ProjectFile files[] = {
      {"/a.cl", "kernel void k(global int *restrict new, read_only image2d_t class) { local int this; }"}, {0}};
  Unit *unit = project_load(arena, files, (UnitOptions){.syntax = SYNTAX_OPENCL});
  CHECK_STRING(unit_outline(arena, unit), "k");
  CHECK_INT(unit->declarations.items[0]->attributes.count, 3);
  CHECK_STRING(unit_tokens(arena, load_text(arena, "int global, local, kernel;")), "int global , local , kernel ;");
}

TEST(macros_from_missing_headers_swallow_nothing) {
  CHECK_OUTLINE("BEGIN_LIBRARY\nnamespace n {\nREGISTER(a, b)\n__global__ void k() {}\nEND_LIBRARY\n}\nint z;",
                "n::k z");
  CHECK_OUTLINE(
      "template <int N> BOUNDS(N) __global__ void k() {} MY_API Result f(); void CALLBACK g(float *RESTRICT p);",
      "k f g");
  CHECK_OUTLINE("struct EXPORT S { HOST_DEVICE S(int) : a(1), b(2) {} MY_INLINE T get() const { return a; } };", "S");
  CHECK_OUTLINE("void f() { PRAGMA_UNROLL for (;;) {} }", "f");
}

TEST(an_unknown_qualifier_in_code_is_not_guessed_away) { CHECK_OUTLINE("void f() { SHARED float s[4]; }", "f!"); }

TEST(a_half_typed_function_costs_only_itself) {
  static const char *const broken[] = {"void f() {\n  if (a) {\n    b();\n}\n",
                                       "void f() {\n  if (a)\n    b();\n  }\n  c();\n}\n",
                                       "void f() {\n  if (a)\n    b();\n  } else {\n  }\n}\n",
                                       "void f() {\n  g(a, \n}\n",
                                       "void f() {\n  CALL(a, \n}\n",
                                       "void f() {\n  s = \"open;\n}\n",
                                       "void f() {\n  a[0] = \n",
                                       "void f(int a, \n",
                                       "void f(int a, {\n  b();\n}\n",
                                       "struct f {\n  int a;\n",
                                       "int f = \n"};
  for (size_t i = 0; i < COUNT_OF(broken); i++) {
    const char *source = arena_printf(
        arena, "#define CALL(a, b) a(b)\nnamespace n {\nint a;\n%s__global__ void k() {\n  b();\n}\n}\nint z;",
        broken[i]);
    CHECK_OUTLINE(source, "n::a n::f! n::k z");
  }
}
