// words.h: the spellings that the grammar knows, as numbers. A token's `word` is one of these, the character itself
// for punctuation of one character, or WORD_NONE for a literal or a name of the user's.
#pragma once
#include "grammar/unit.h"

// clang-format off
#define WORDS_OF_PUNCTUATION(X) \
  X(SCOPE, "::") X(ARROW, "->") X(ELLIPSIS, "...") X(PASTE, "##") X(INCREMENT, "++") X(DECREMENT, "--") \
  X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") \
  X(NOT_EQUAL, "!=") X(AND, "&&") X(OR, "||") X(COMPARE, "<=>") X(DOT_STAR, ".*") X(ARROW_STAR, "->*") \
  X(ADD_TO, "+=") X(SUBTRACT_FROM, "-=") X(MULTIPLY_BY, "*=") X(DIVIDE_BY, "/=") X(REMAINDER_BY, "%=") \
  X(AND_WITH, "&=") X(OR_WITH, "|=") X(XOR_WITH, "^=") X(SHIFT_LEFT_BY, "<<=") X(SHIFT_RIGHT_BY, ">>=")

// The order matters: the predicates below test ranges.
#define WORDS_OF_KEYWORDS(X) \
  X(VOID, "void") X(BOOL, "bool") X(CHAR, "char") X(INT, "int") X(FLOAT, "float") X(DOUBLE, "double") \
  X(SHORT, "short") X(LONG, "long") X(SIGNED, "signed") X(UNSIGNED, "unsigned") X(AUTO, "auto") \
  X(CONST, "const") X(VOLATILE, "volatile") X(TYPENAME, "typename") X(DECLTYPE, "decltype") \
  X(STRUCT, "struct") X(UNION, "union") X(ENUM, "enum") X(CLASS, "class") \
  X(EXPLICIT, "explicit") X(FRIEND, "friend") X(VIRTUAL, "virtual") X(MUTABLE, "mutable") \
  X(STATIC, "static") X(EXTERN, "extern") X(INLINE, "inline") X(CONSTEXPR, "constexpr") X(TYPEDEF, "typedef") \
  X(TEMPLATE, "template") X(NAMESPACE, "namespace") X(USING, "using") X(STATIC_ASSERT, "static_assert") \
  X(IF, "if") X(ELSE, "else") X(FOR, "for") X(WHILE, "while") X(DO, "do") X(SWITCH, "switch") X(CASE, "case") \
  X(DEFAULT, "default") X(BREAK, "break") X(CONTINUE, "continue") X(RETURN, "return") X(GOTO, "goto") \
  X(SIZEOF, "sizeof") X(ALIGNOF, "alignof") X(TRUE, "true") X(FALSE, "false") X(NULLPTR, "nullptr") X(ASM, "asm") \
  X(NOEXCEPT, "noexcept") X(NEW, "new") X(DELETE, "delete") X(THIS, "this") X(OPERATOR, "operator") X(TRY, "try") \
  X(CATCH, "catch") X(THROW, "throw") X(PUBLIC, "public") X(PROTECTED, "protected") X(PRIVATE, "private")

// Names that mean something only in some places, and are a user's names elsewhere.
#define WORDS_OF_CONTEXT(X) \
  X(FINAL, "final") X(OVERRIDE, "override") X(REQUIRES, "requires") X(CONCEPT, "concept") X(DEFINED, "defined") \
  X(VA_ARGS, "__VA_ARGS__") X(VA_OPT, "__VA_OPT__") X(PRAGMA, "_Pragma") X(MICROSOFT_PRAGMA, "__pragma") \
  X(LINE, "__LINE__") X(FILE, "__FILE__") X(COUNTER, "__COUNTER__")

// Made by the preprocessor; no source can spell them.
#define WORDS_OF_MARKERS(X) X(UNROLL, "#unroll") X(PACK, "#pack") X(POISON, "#poison")
// clang-format on

#define WORD_ENUMERATOR(name, spelling) WORD_##name,
typedef enum {
  WORD_NONE,
  WORD_LAST_CHARACTER = 127,
  WORDS_OF_PUNCTUATION(WORD_ENUMERATOR) WORDS_OF_KEYWORDS(WORD_ENUMERATOR) WORDS_OF_CONTEXT(WORD_ENUMERATOR)
      WORDS_OF_MARKERS(WORD_ENUMERATOR) WORD_SPELLED_COUNT,
  WORD_END,       // of the input, of a directive's line, or of an argument that is being expanded
  WORD_MACRO_END, // of an expansion of the macro that `text` names
  WORD_PARAMETER, // in a macro's body; span.begin is its number

} Word;

// A token's flags.
enum {
  TOKEN_AFTER_SPACE = 1,
  TOKEN_STARTS_LINE = 2,
  TOKEN_PAINTED = 4,                // it named a macro inside that macro's own expansion, so it is never expanded
  TOKEN_AFTER_KERNEL = 8,           // a kernel's qualifier was taken out before it
  TOKEN_AFTER_SPACE_QUALIFIER = 16, // __device__ or __host__ was
};

static inline bool word_in(uint32_t word, Word first, Word last) { return word >= first && word <= last; }
static inline bool word_is_keyword(uint32_t word) { return word_in(word, WORD_VOID, WORD_PRIVATE); }
static inline bool word_is_primitive(uint32_t word) { return word_in(word, WORD_VOID, WORD_AUTO); }
static inline bool word_is_class_key(uint32_t word) { return word_in(word, WORD_STRUCT, WORD_CLASS); }
static inline bool word_starts_type(uint32_t word) { return word_in(word, WORD_VOID, WORD_CLASS); }
static inline bool word_starts_declaration(uint32_t word) { return word_in(word, WORD_VOID, WORD_STATIC_ASSERT); }
static inline bool word_opens(uint32_t word) { return word == '(' || word == '[' || word == '{'; }
static inline bool word_closes(uint32_t word) { return word == ')' || word == ']' || word == '}'; }
static inline bool token_is_identifier(const Token *token) {
  return token->kind == TOKEN_NAME && !word_is_keyword(token->word);
}
