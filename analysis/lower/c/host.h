// host.h: the code around the kernels: which functions launch them, and what other files of the workspace add.
#pragma once
#include "analysis/lower/c/functions.h"

// hosts.c
// Lists the functions that reach a launch. With `through` set, only those that reach one of these names.
void find_hosts(Lowerer *lowerer, StringList through);
bool reaches_launch(const Env *env, const Node *node);
// A function, as opposed to a class, that only the device runs.
bool is_device_function(const Declaration *declaration);
// Past the method or lambda that goes on at the token `at`.
uint32_t function_end(const Declaration *declaration, uint32_t at);

// host_pass.c
// Whether these declarations, or what they name outside device code, read otherwise without __CUDA_ARCH__.
bool needs_host_pass(Lowerer *lowerer, DeclarationList launching);
// For a kernel of the host's pass, the same one as the device's pass has it.
Function *kernel_on_device(Instance *kernel);

// counterparts.c
// The instance of another unit's `callable` with the template arguments and parameters of `model`; NULL if it has none.
Instance *instance_like(Callable *callable, const Instance *model);
// The same function in another unit, or NULL.
Instance *instance_in(Lowerer *other, const Instance *instance);

// omissions.c
OmissionList find_omissions(Arena *arena, Function *kernel);
void find_unread_kernels(Lowerer *lowerer);

// workspace.c
// For the C++ file that is analysed.
Lowerer *lowerer_load_root(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options);
// Loads the unit of `file`, with `implied` in front of it.
Lowerer *lowerer_load(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options,
                      Preamble implied);
// Loads the file of `device` again, as the host's compiler sees it.
Lowerer *load_host_pass(Lowerer *device);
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

// opencl_hosts.c
// Adds the hosts of the workspace that ask for this unit's kernels by name.
void find_opencl_hosts(Lowerer *home);
// NAME=16 for each number that the one host which builds this unit's file, and no other, gives in its options.
StringList build_numbers(const Lowerer *home);
// The kernel of a global variable that is only ever given the result of one clCreateKernel; else NULL.
const Code *global_handle(Env *env, const char *name);
// In an OpenCL host, the one string that names a kernel lies at that kernel's function, so that it can be followed to
// where the handle is made. NULL for any other.
const Code *kernel_of_literal(Env *env, const Node *literal);
// clCreateKernel(program, name, status)
Value lower_kernel_creation(Env *env, const Node *call, const Node *name);

// opt_in.c
bool lacks_shared_opt_in(const Program *program, const Function *kernel, Span launch);
