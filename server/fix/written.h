// written.h: the files of a check as they are written, so that a fix also sees the code that an #if leaves out.
// A file is read when a name that it mentions is first asked about. Private to fix/.
#pragma once
#include "grammar/base/map.h"
#include "grammar/lexer/symbols.h"
#include "server/fix/tokens.h"
#include "server/workspace/workspace.h"

// One branch of an #if. An include guard is none, and neither is `#ifndef N` around `#define N`.
typedef struct Branch {
  const struct Branch *outer;
  Span directive;
} Branch;

typedef enum { DEFINITION_MACRO, DEFINITION_FUNCTION, DEFINITION_VARIABLE } DefinitionStyle;

// One outside any function. A type or an enumerator counts as a variable, whose body is all that gives its value.
typedef struct {
  DefinitionStyle style;
  const Token *name;
  TokenRange parameters, body; // without their brackets
  const Branch *branch;
} WrittenDefinition;

typedef VEC(const WrittenDefinition *) WrittenDefinitions;

// A name outside the directives, or in a macro's body.
typedef struct {
  const Token *token;
  const WrittenDefinition *holder; // the function or the macro; NULL if there is none
} Occurrence;

typedef VEC(Occurrence) OccurrenceList;

typedef struct {
  Span directive;
  const char *name; // of the file, without its folders
  const Branch *branch;
} Inclusion;

typedef struct {
  TokenList tokens;                       // all but the directives
  VEC(const Branch *) branches;           // by token; NULL outside any #if
  VEC(const WrittenDefinition *) holders; // by token: the function
  VEC(Inclusion) includes;
  bool braces_balance; // they may not, where the branches of an #if each open a block that one brace closes
  Map by_name;
} WrittenFile;

typedef struct {
  Arena *arena;
  Workspace *workspace;
  StringList paths;
  Symbols symbols;
  Map files, by_name, inclusions;
} Written;

Written *written_create(Arena *arena, Workspace *workspace, const Language *language, StringList paths);
const WrittenFile *written_file(Written *written, const SourceFile *file);
// Over all the files. `name` is a token's text, and equal names are equal pointers.
WrittenDefinitions written_definitions(Written *written, const char *name);
OccurrenceList written_occurrences(Written *written, const char *name);
// A macro whose body has the name, other than as a parameter; or NULL.
const WrittenDefinition *written_macro_naming(Written *written, const char *name);
// A branch without which no file would include this one; NULL if there is none.
const Branch *written_inclusion(Written *written, const SourceFile *file);
// For a token outside the directives.
const Branch *written_branch(Written *written, const Token *token);
const WrittenDefinition *written_function(Written *written, const Token *token);
