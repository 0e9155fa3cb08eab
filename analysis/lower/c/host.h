// host.h: the code around the kernels: which functions launch them, and what other files of the workspace add.
#pragma once
#include "analysis/lower/c/functions.h"

// hosts.c
// Lists the functions that reach a launch. With `through` set, only those that reach one of these names.
void find_hosts(Lowerer *lowerer, StringList through);
bool reaches_launch(const Env *env, const Node *node);

// workspace.c
// Loads the unit of `file`, with `implied` in front of it.
Lowerer *lowerer_load(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options,
                      Preamble implied);
// Adds the hosts of the workspace's other files that launch this unit's kernels, or call its launching functions.
void find_foreign_hosts(Lowerer *home);
// For a function that another unit only declares, its definition in `home`; else NULL.
Function *definition_in(Lowerer *home, Instance *declared);
bool is_source_path(const char *path);
size_t shared_folder_length(const char *a, const char *b);

// linking.c
// The workspace's files that hold the name.
StringList mentions_of(const Lowerer *lowerer, const char *name);
// The definition of a device function in the nearest other source that has one; NULL if none or several do.
Function *linked_definition(Instance *declared);
// Equal for the variables of this name, declared in `env`, in all units that are linked together.
const void *linked_name(const Env *env, const char *name);
// The headers beside the file that define structs and functions which its kernels use and which it does not declare.
SourceList implied_headers(Lowerer *lowerer);

// host_macros.c
// NAME=word for each undeclared type or function that a host program of the workspace defines in its build options.
StringList host_macros(Lowerer *lowerer);
