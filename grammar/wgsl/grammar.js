// The syntax of WGSL, after its specification. The specification finds template lists before parsing, and
// so does disguise.c: it writes their brackets as ‹ and ›, which leaves this grammar free of conflicts.
// Beyond the specification, it takes the `module::name` paths of shader composers, and lets operators mix freely.
// After a change, run ./generate.

const list = (item) => optional(seq(item, repeat(seq(",", item)), optional(",")));
const oneOf = (items) => (items.length > 1 ? choice(...items) : items[0]);

const binaryOperators = [
  ["||"],
  ["&&"],
  ["|"],
  ["^"],
  ["&"],
  ["==", "!=", "<", ">", "<=", ">="],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "%"],
];
const UNARY = binaryOperators.length + 1;
const POSTFIX = UNARY + 1;

module.exports = grammar({
  name: "wgsl",
  word: ($) => $.identifier,

  rules: {
    module: ($) =>
      repeat(
        choice(
          ";",
          $.directive,
          seq($.variable, ";"),
          seq($.value, ";"),
          seq($.const_assert, ";"),
          $.alias,
          $.struct,
          $.function,
        ),
      ),

    directive: ($) =>
      seq(choice(seq(choice("enable", "requires"), list($.identifier)), seq("diagnostic", $.arguments)), ";"),
    attribute: ($) => seq("@", field("name", $.identifier), optional(field("arguments", $.arguments))),

    variable: ($) =>
      seq(
        repeat($.attribute),
        "var",
        optional(field("space", $.template_list)),
        $._typed_name,
        optional($._initializer),
      ),
    value: ($) =>
      seq(
        repeat($.attribute),
        field("keyword", choice("let", "const", "override")),
        $._typed_name,
        optional($._initializer),
      ),
    _typed_name: ($) => seq(field("name", $.identifier), optional(seq(":", field("type", $.name)))),
    _initializer: ($) => seq("=", field("value", $._expression)),
    const_assert: ($) => seq("const_assert", $._expression),
    alias: ($) => seq("alias", field("name", $.identifier), "=", field("type", $.name), ";"),

    struct: ($) =>
      seq("struct", field("name", $.identifier), "{", repeat(seq($.member, choice(",", ";"))), optional($.member), "}"),
    member: ($) => seq(repeat($.attribute), field("name", $.identifier), ":", field("type", $.name)),

    function: ($) =>
      seq(
        repeat($.attribute),
        "fn",
        field("name", $.identifier),
        field("parameters", $.parameters),
        optional(seq("->", repeat(alias($.attribute, $.result_attribute)), field("result", $.name))),
        field("body", $.block),
      ),
    parameters: ($) => seq("(", list($.member), ")"),

    block: ($) => seq(repeat($.attribute), "{", repeat($._statement), "}"),
    _statement: ($) =>
      choice(
        ";",
        seq(choice($._simple_statement, $.const_assert, $.return, $.break, $.continue, $.discard), ";"),
        $.block,
        $.if,
        $.switch,
        $.loop,
        $.continuing,
        $.for,
        $.while,
      ),
    _simple_statement: ($) => choice($.variable, $.value, $.assignment, $.increment, $.call),
    assignment: ($) =>
      seq(
        field("left", choice($._expression, "_")),
        field("operator", choice("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")),
        field("right", $._expression),
      ),
    increment: ($) => seq(field("left", $._expression), field("operator", choice("++", "--"))),
    return: ($) => seq("return", optional($._expression)),
    break: ($) => seq("break", optional(seq("if", field("condition", $._expression)))),
    continue: () => "continue",
    discard: () => "discard",

    if: ($) =>
      seq(
        repeat($.attribute),
        "if",
        field("condition", $._expression),
        field("then", $.block),
        optional(seq("else", field("else", choice($.block, $.if)))),
      ),
    switch: ($) =>
      seq(
        repeat($.attribute),
        "switch",
        field("selector", $._expression),
        repeat($.attribute),
        "{",
        repeat($.clause),
        "}",
      ),
    clause: ($) =>
      seq(
        choice($.default, seq("case", list(choice($._expression, $.default)))),
        optional(":"),
        field("body", $.block),
      ),
    default: () => "default",
    loop: ($) => seq(repeat($.attribute), "loop", field("body", $.block)),
    continuing: ($) => seq("continuing", field("body", $.block)),
    for: ($) =>
      seq(
        repeat($.attribute),
        "for",
        "(",
        optional(field("start", $._simple_statement)),
        ";",
        optional(field("condition", $._expression)),
        ";",
        optional(field("step", $._simple_statement)),
        ")",
        field("body", $.block),
      ),
    while: ($) => seq(repeat($.attribute), "while", field("condition", $._expression), field("body", $.block)),

    _expression: ($) =>
      choice($.number, $.boolean, $.name, $.call, $.parenthesized, $.unary, $.binary, $.index, $.field),
    boolean: () => choice("true", "false"),
    name: ($) => seq($.identifier, repeat(seq("::", $.identifier)), optional(field("template", $.template_list))),
    template_list: ($) => seq("‹", list($._expression), "›"),
    call: ($) => seq(field("callee", $.name), field("arguments", $.arguments)),
    arguments: ($) => seq("(", list($._expression), ")"),
    parenthesized: ($) => seq("(", $._expression, ")"),
    unary: ($) => prec(UNARY, seq(choice("-", "!", "~", "*", "&"), $._expression)),
    binary: ($) =>
      choice(
        ...binaryOperators.map((operators, level) =>
          prec.left(
            level + 1,
            seq(field("left", $._expression), field("operator", oneOf(operators)), field("right", $._expression)),
          ),
        ),
      ),
    index: ($) => prec(POSTFIX, seq(field("base", $._expression), "[", field("index", $._expression), "]")),
    field: ($) => prec(POSTFIX, seq(field("base", $._expression), ".", field("name", $.identifier))),

    identifier: () => /[a-zA-Z][a-zA-Z0-9_]*|_[a-zA-Z0-9_]+/,
    number: () => /[0-9][0-9a-zA-Z.]*/,
  },
});
