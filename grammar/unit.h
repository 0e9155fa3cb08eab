// unit.h: a C-family or WGSL file with its includes, preprocessed and cut into declarations that are parsed on demand.
// Memory:    a unit lives in the arena given to unit_load, and borrows its files and its ParseCache.
// Threads:   one at a time per unit and per cache.
// Bad input: never fails. A missing header is ignored; a limit that is passed becomes a Problem.
#pragma once
#include "grammar/base/map.h"
#include "grammar/base/memo.h"
#include "grammar/conditional.h"

#include <stdatomic.h>

typedef enum { TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_CHARACTER, TOKEN_PUNCTUATION } TokenKind;

typedef struct {
  const char *text; // interned in the unit: equal spellings are equal pointers
  Span span;        // where the user wrote it: a macro's argument keeps its place, its body takes that of the use
  TokenKind kind;
  uint16_t word, flags; // the grammar's own: see lexer/words.h
} Token;

// What the grammar rejects is taken out of the text that it sees, and kept here.
typedef enum {
  ATTRIBUTE_KERNEL,            // __global__, OpenCL's __kernel
  ATTRIBUTE_DEVICE,            // __device__, __managed__
  ATTRIBUTE_HOST,              // __host__
  ATTRIBUTE_SHARED,            // __shared__, OpenCL's __local
  ATTRIBUTE_CONSTANT,          // __constant__, OpenCL's __constant
  ATTRIBUTE_GLOBAL,            // OpenCL's __global
  ATTRIBUTE_ALIGN,             // __align__(n), alignas(n), aligned(n)
  ATTRIBUTE_PACKED,            // packed
  ATTRIBUTE_PRAGMA_PACK,       // on a struct under #pragma pack(n)
  ATTRIBUTE_NO_UNIQUE_ADDRESS, // [[no_unique_address]]
  ATTRIBUTE_VECTOR,            // ext_vector_type(n)
  ATTRIBUTE_LAUNCH_BOUNDS,     // __launch_bounds__(threads, ...)
  ATTRIBUTE_REQUIRED_BLOCK,    // reqd_work_group_size(x, y, z)
  ATTRIBUTE_SUBGROUP_SIZE,     // intel_reqd_sub_group_size(n)
  ATTRIBUTE_CLUSTER,           // __cluster_dims__(...), __block_size__(...)
  ATTRIBUTE_NORETURN,          // noreturn
  ATTRIBUTE_UNROLL,            // #pragma unroll, with its count if it has one
} AttributeKind;

// A node of tree-sitter's CUDA grammar or of wgsl/grammar.js, punctuation included. It holds no position, so it
// survives edits elsewhere.
typedef struct Node {
  const char *kind;    // the grammar's name: "binary_expression", "(", "ERROR"
  const char *field;   // its field in the parent: "left"; NULL if none
  uint16_t symbol;     // `kind` as a number below node_symbol_count(), for building dispatch tables
  bool named;          // false for punctuation and keywords
  bool broken;         // it is, or holds, an error or a missing token
  uint32_t first, end; // its tokens in the declaration
  const struct Node *child, *next;
} Node;

typedef struct {
  AttributeKind kind;
  uint32_t before; // the token of the declaration that follows it
  uint32_t argument_count;
  const struct Declaration *arguments; // each an expression or a type, ready for unit_parse
} Attribute;

typedef VEC(Attribute) AttributeList;

// Namespaces of one name and parent are one object. Unnamed and inline ones, and extern "C" blocks, are their parent.
typedef struct Namespace {
  const char *name; // NULL for the global one
  const struct Namespace *parent;
  bool is_in_prefix; // where it is first opened
} Namespace;

// One declaration at namespace scope. All but its tree comes from a scan of its tokens.
typedef struct Declaration {
  const Namespace *scope;
  const Token *tokens;
  uint32_t token_count;
  uint32_t position;        // among the unit's declarations, from 1; 0 for an expression
  AttributeList attributes; // in token order
  // Interned and unqualified: functions, variables, types, unscoped enumerators, "operator+". A specialisation has its
  // template's name; a member defined outside its class has the class's. `using namespace` has the name "using".
  StringList names;
  const char *unknown_macro; // a word before its parameters that nothing defines, and that was taken out
  bool is_expression;        // an attribute's argument or an assumption, and no declaration
  Span name_span;            // of the first name
  bool is_template;          // starts with `template`
  bool is_qualified;         // its name has a `::`
  bool is_concept;
  bool has_body;     // defines a function or a class
  bool is_kernel;    // declares or defines a kernel
  bool has_launch;   // holds `<<<`
  bool built_in;     // from the prelude
  bool is_in_prefix; // and so shared with other units
} Declaration;

typedef VEC(const Declaration *) DeclarationList;

typedef struct {
  Span span;
  const char *message;
} Problem;

// Trees by the text that was parsed, so that an edit reparses only the declarations whose tokens changed.
// After a sweep, no unit that used the cache may be used again.
typedef Memo ParseCache;
ParseCache *parse_cache_create(void);

// The trees of headers and of the prelude, for units that have no ParseCache. Any number of threads may use it at once.
// It forgets nothing, and stops growing at a fixed size.
typedef Memo SharedTrees;
SharedTrees *shared_trees_create(void);

// The prelude and a file's leading #includes, preprocessed and cut into declarations. It serves one unit after another,
// of files that start alike, and the next load ends the use of the last. A unit is the same with it as without.
typedef struct Prefix Prefix;
Prefix *prefix_create(void);
void prefix_destroy(Prefix *prefix);
size_t prefix_size(const Prefix *prefix);

typedef enum { SYNTAX_CUDA, SYNTAX_OPENCL, SYNTAX_WGSL } Syntax;

typedef struct {
  Syntax syntax;
  const FileProvider *files;
  const SourceFile *prelude; // read before the file, as preprocess/sections.h describes; may be NULL
  StringList defines;        // NAME, NAME=VALUE or NAME(ARGS)=VALUE
  bool is_host_pass;         // which leaves out of `defines` those that only device code sees, such as __CUDA_ARCH__
  StringList include_folders;
  SourceList leading_files;     // read before the file, as if it included them
  const char *code;             // if not NULL, it is read in place of the file's text; see embedded.h
  StringList mentions;          // texts from elsewhere, whose names the prelude must have too
  ParseCache *cache;            // may be NULL
  SharedTrees *shared_trees;    // may be NULL
  Prefix *prefix;               // may be NULL; else only ever for one prefix_key
  const atomic_bool *cancelled; // may be NULL
} UnitOptions;

uint64_t prefix_key(const SourceFile *root, const UnitOptions *options);

// Text that depends on a conditional: the conditional itself, or a use of a macro that it chose.
typedef struct {
  Span span;
  const Conditional *conditional;
} Influence;

typedef VEC(Influence) InfluenceList;

typedef struct Unit {
  DeclarationList declarations;  // in source order
  VEC(const SourceFile *) files; // every file that was read, the root first
  VEC(Problem) problems;
  StringList missing_headers;     // as they were written, apart from a toolkit's and the standard library's
  const char *missing_own_header; // the first of those that is quoted or holds GPU code, unlike <mpi.h>; or NULL
  ConditionalList conditionals;   // in the order of their ends
  Map influences;                 // an InfluenceList by file
  // Equal for the units that share the very same declarations of a Prefix, and 0 if it has none of them.
  uint32_t prefix_version;
  struct UnitState *state;
} Unit;

Unit *unit_load(Arena *arena, const SourceFile *root, const UnitOptions *options);
const char *unit_intern(Unit *unit, const char *text);
// The declarations that have this interned name, in any namespace, in source order.
DeclarationList unit_find(const Unit *unit, const char *name);
// Whether any token is this interned name.
bool unit_uses(const char *name);
// Whether any declaration at namespace scope or in a class makes a type of this interned name.
bool unit_may_name_type(const char *name);
// What lies within or around the declaration's tokens from `first` up to `end`.
InfluenceList unit_influences(const Unit *unit, const Declaration *declaration, uint32_t first, uint32_t end);
// The declaration's node, or an attribute argument's; NULL if it is past a limit or cancelled. Repeated calls are free.
// What the grammar alone cannot tell apart is settled by name: a `<` that compares, a cast, an initializer in
// parentheses. Only a bare name in sizeof or in a template's arguments may come as a type or as an expression.
// Literals are leaves. Trees are at most UNIT_MAX_DEPTH deep.
const Node *unit_parse(Unit *unit, const Declaration *declaration);
// Makes the trees of the prefix's declarations outlast the unit and its ParseCache: they go in `arena` and `trees`, and
// come from there if an earlier unit of its version has left them.
void unit_keep_trees(Unit *unit, Arena *arena, Map *trees);
// An expression that the user wrote outside the source, with the unit's macros expanded, ready for unit_parse.
const Declaration *unit_expression(Unit *unit, const char *text);
enum { UNIT_MAX_DEPTH = 1024 };

uint32_t node_symbol_count(void);
// The CUDA grammar's name for a symbol.
const char *node_symbol_name(uint16_t symbol);
bool node_is(const Node *node, const char *kind);            // false for NULL
const Node *node_field(const Node *node, const char *field); // the first such child, or NULL
const Node *node_first_named(const Node *node);
const Node *node_next_named(const Node *node);
Span node_span(const Declaration *declaration, const Node *node);
// The first token's interned text: a name, a literal or an operator. Read operators from here, never from `kind`.
const char *node_text(const Declaration *declaration, const Node *node);
// A very large initializer_list of constants is not parsed, and this is the number of its elements. Otherwise 0.
uint32_t node_omitted_elements(const Declaration *declaration, const Node *node);
