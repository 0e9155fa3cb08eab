#include "tests/grammar/project.h"

static Unit *load_shader(Arena *arena, const char *text) {
  return project_load(arena, (const ProjectFile[]){{"/a.wgsl", text}, {0}}, (UnitOptions){.syntax = SYNTAX_WGSL});
}

TEST(wgsl_has_the_trees_of_its_corpus) {
  static const struct {
    const char *source, *shape;
  } corpus[] = {
      {"const a = b < c || d > e;", "value(const a binary(binary(name(b) < name(c)) || binary(name(d) > name(e))))"},
      {"const a = f(b < c, (d > e));",
       "value(const a call(name(f) arguments(binary(name(b) < name(c)) parenthesized(binary(name(d) > name(e))))))"},
      {"const a: array<vec2<f32>>= b;",
       "value(const a name(array template_list(name(vec2 template_list(name(f32))))) name(b))"},
      {"alias a = array<u32, (4 >> 1)>;",
       "alias(a name(array template_list(name(u32) parenthesized(binary(4 >> 1)))))"},
      {"const a = -b.c[1] * 2 + 0x1p3f;",
       "value(const a binary(binary(unary(index(field(name(b) c) 1)) * 2) + 0x1p3f))"},
      {"@group(0) var<storage, read> a: T;",
       "variable(attribute(group arguments(0)) template_list(name(storage) name(read)) a name(T))"},
      {"struct a { @size(8) b: f32, c: i32, }",
       "struct(a member(attribute(size arguments(8)) b name(f32)) member(c name(i32)))"},
      {"fn a(b: i32) -> @location(0) f32 { *p += 1; _ = b; }",
       "function(a parameters(member(b name(i32))) result_attribute(location arguments(0)) name(f32) "
       "block(assignment(unary(name(p)) += 1) assignment(_ = name(b))))"},
      {"fn a() { loop { continuing { break if b; } } }",
       "function(a parameters() block(loop(block(continuing(block(break(name(b))))))))"},
      {"fn a() { switch b { case 1, default: {} } }",
       "function(a parameters() block(switch(name(b) clause(1 default block()))))"},
      {"fn a() { for (;; b++) { if c {} else if d {} } }",
       "function(a parameters() block(for(increment(name(b) ++) block(if(name(c) block() if(name(d) block()))))))"},
  };
  for (size_t i = 0; i < COUNT_OF(corpus); i++) {
    Unit *unit = load_shader(arena, corpus[i].source);
    CHECK_STRING(unit_outline(arena, unit), "a");
    CHECK_STRING(node_shape(arena, unit->declarations.items[0], unit_parse(unit, unit->declarations.items[0])),
                 corpus[i].shape);
  }
}

TEST(wgsl_goes_through_the_preprocessor) {
  Unit *unit = load_shader(
      arena, "enable f16; /* a /* nested */ comment */\n#ifdef WIDE\nconst a = 1;\n#else\nconst b = #{SIZE};\n#endif");
  CHECK_STRING(unit_tokens(arena, unit), "const b = SIZE ;");
}

TEST(a_half_typed_wgsl_function_costs_only_itself) {
  static const char *const broken[] = {"fn f() { if a { }", "fn f() { } var b = 1; }",
                                       "fn f(a: ", "@group( var f: = ", "struct f { a: "};
  for (size_t i = 0; i < COUNT_OF(broken); i++) {
    Unit *unit =
        load_shader(arena, arena_printf(arena, "const a = 1;\n%s\n@compute @workgroup_size(1) fn k() {}", broken[i]));
    CHECK_STRING(unit_outline(arena, unit), "a f! k");
    CHECK(VEC_LAST(unit->declarations)->is_kernel);
  }
}
