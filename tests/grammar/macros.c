#include "tests/grammar/project.h"

#define CHECK_EXPANDS(source, tokens) CHECK_STRING(unit_tokens(arena, load_text(arena, source)), tokens)

TEST(arguments_are_expanded_before_they_are_put_in) {
  CHECK_EXPANDS("#define N 4\n#define TWICE(x) x + x\na = TWICE(N);", "a = 4 + 4 ;");
  CHECK_EXPANDS("#define F(x, y) y x\na = F((1, 2), );", "a = ( 1 , 2 ) ;");
  CHECK_EXPANDS("#define F (x)\n#define G(x) x\na = F + G;", "a = ( x ) + G ;");
}

TEST(a_macro_is_not_expanded_inside_itself) {
  CHECK_EXPANDS("#define a b + a\n#define b a\nx = a;", "x = a + a ;");
  CHECK_EXPANDS("#define f(x) x * f\n#define id(x) x\ny = id(f(1))(2);", "y = 1 * f ( 2 ) ;");
}

TEST(an_expansion_takes_its_arguments_from_what_follows) {
  CHECK_EXPANDS("#define G(x) [x]\n#define F G\na = b F\n(1);", "a = b [ 1 ] ;");
  CHECK_EXPANDS(
      "#define EMPTY\n#define LATER(m) m EMPTY\n#define RUN(x) x\n#define A() 1\na = LATER(A)() + RUN(LATER(A)());",
      "a = A ( ) + 1 ;");
}

TEST(tokens_are_pasted_as_written) {
  CHECK_EXPANDS("#define N 4\n#define CAT(a, b) a##b\n#define JOIN(a, b) CAT(a, b)\nCAT(float, N) x = JOIN(float, N);",
                "floatN x = float4 ;");
  CHECK_EXPANDS("#define CAT(a, b, c) a ## b ## c\nx CAT(<, <, =) CAT(, y, ) + CAT(1, , 2) CAT(,,);", "x <<= y + 12 ;");
  CHECK_EXPANDS("#define MEMBER(a, b) a ## . ## b\nx = MEMBER(p, q);", "x = p . q ;");
}

TEST(arguments_become_strings) {
  CHECK_EXPANDS("#define S(x) #x\na = S( p  + q\"\\n\" );", "a = \"p + q\\\"\\\\n\\\"\" ;");
}

TEST(variadic_macros_drop_a_comma_with_nothing_after_it) {
  CHECK_EXPANDS("#define F(a, ...) f(a, ##__VA_ARGS__)\nx = F(1) + F(1, 2, 3);", "x = f ( 1 ) + f ( 1 , 2 , 3 ) ;");
  CHECK_EXPANDS("#define E\n#define F(...) f(0 __VA_OPT__(, (__VA_ARGS__)))\nx = F() + F(E) + F(1, 2);",
                "x = f ( 0 ) + f ( 0 ) + f ( 0 , ( 1 , 2 ) ) ;");
  CHECK_EXPANDS("#define F(rest...) f(rest)\nx = F(1, 2);", "x = f ( 1 , 2 ) ;");
}

TEST(macros_can_be_undefined_pushed_and_popped) {
  CHECK_EXPANDS("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nx = A;\n#pragma pop_macro(\"A\")\ny = A;",
                "x = A ; y = 1 ;");
}

TEST(line_and_counter_are_built_in) {
  CHECK_EXPANDS("#define L __LINE__\n\nx = L + __COUNTER__ + __COUNTER__;", "x = 3 + 0 + 1 ;");
}

TEST(conditions_follow_the_arithmetic_of_c) {
  static const char *const holding[] = {"1 + 2 * 3 == 7",           "-1 < 0 && -1 > 0u",
                                        "(1 << 4 | 0b1) == 0x11",   "0 ? 0 : 1'0 == 10",
                                        "defined A && !defined(B)", "A == 2 && !B",
                                        "'a' == 97 and not false",  "7 / 0 == 0",
                                        "!UNKNOWN(1, (2)) && A",    "-7 / 2 == -3 && -7 % 2 == -1",
                                        "defined(__global__)"};
  for (size_t i = 0; i < COUNT_OF(holding); i++) {
    const char *source =
        arena_printf(arena, "#define A 2\n#if %s\nyes;\n#endif\n#if !(%s)\nno;\n#endif", holding[i], holding[i]);
    CHECK_EXPANDS(source, "yes ;");
  }
}

TEST(one_branch_is_taken) {
  CHECK_EXPANDS("#if 0\n#if 1\na;\n#else\nb;\n#endif\n#elif 1\nc;\n#elif 1\nd;\n#else\ne;\n#endif\nf;", "c ; f ;");
  CHECK_EXPANDS("#ifdef A\na;\n#elifndef B\nb;\n#endif", "b ;");
  CHECK_EXPANDS("#if 0\ndon't /*\n#else\n*/ \"/*\"\n # /**/ else\nb;\n#endif\n#error no\nc;", "b ; c ;");
}

TEST(directives_may_stand_among_arguments) {
  CHECK_EXPANDS("#define F(a, b) a + b\nx = F(1,\n#if 0\n2\n#else\n3\n#endif\n);", "x = 1 + 3 ;");
}

TEST(literals_and_splices_are_single_tokens) {
  CHECK_EXPANDS("x = 1'000 + 1e+5f + 0x1p-3 + L'\\'' + u8\"a\\\"b\";",
                "x = 1'000 + 1e+5f + 0x1p-3 + L'\\'' + u8\"a\\\"b\" ;");
  CHECK_EXPANDS("x = R\"z(\n#define A )\" )z\"; A;", "x = R\"z(\n#define A )\" )z\" ; A ;");
  CHECK_EXPANDS("#define A 1 \\\r\n + 2\r\nna\\\nme = A; // and \\\n more", "name = 1 + 2 ;");
}

TEST(files_as_people_save_them_give_the_same_tokens) {
  CHECK_EXPANDS("\xEF\xBB\xBF#define A 1\r\nint\xC2\xA0x = A; // \xE9\xE4\xB8\xAD\r\n#undef A\rint y;",
                "int x = 1 ; int y ;");
}

TEST(an_argument_keeps_its_place_and_a_body_takes_that_of_the_use) {
  const Token *tokens = load_text(arena, "#define AT(i) a[i]\nint x = AT(j + 1);")->declarations.items[0]->tokens;
  CHECK_STRING(span_text(arena, tokens[3].span), "AT(j + 1)");
  CHECK_STRING(span_text(arena, tokens[5].span), "j");
  CHECK_INT(span_start(tokens[3].span).line, 2);
}

TEST(options_define_macros) {
  UnitOptions options = {0};
  VEC_PUSH(arena, options.defines, "A");
  VEC_PUSH(arena, options.defines, "B=x == 2");
  VEC_PUSH(arena, options.defines, "F(a,...)=g(a)");
  Unit *unit = project_load(arena, (const ProjectFile[]){{"/a.cu", "y = A + F(B, 3);"}, {0}}, options);
  CHECK_STRING(unit_tokens(arena, unit), "y = 1 + g ( x == 2 ) ;");
}

TEST(undefined_macros_that_select_code_are_listed) {
  Unit *unit = load_text(
      arena, "#ifdef OUTSIDE\n#endif\nvoid f() {\n#if FAST || defined(_WIN32)\n#elif defined(SLOW)\n#endif\n}");
  const Declaration *function = unit->declarations.items[0];
  InfluenceList influences = unit_influences(unit, function, 0, function->token_count);
  REQUIRE(influences.count == 1);
  StringList names = influences.items[0].conditional->undefined_macros;
  REQUIRE(names.count == 2);
  CHECK_STRING(names.items[0], "FAST");
  CHECK_STRING(names.items[1], "SLOW");
}
