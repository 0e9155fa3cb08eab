#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"

#include <string.h>

typedef struct {
  Env *env;
  Span span;
  CodeList steps, operands;
  CodeList attributes;
  bool is_indirect;
} Launch;

static void add_extents(Launch *launch, Value extents) {
  Env *env = launch->env;
  const Type *type = type_scalar(env, SCALAR_U32);
  const Entity *dim3 = lookup_in_namespace(env, env->lowerer->global, intern(env, "dim3"));
  bool is_number = type_is_arithmetic(extents.type);
  if (!is_number && dim3 && dim3->kind == ENTITY_TYPE) extents = convert(env, extents, dim3->type);
  extents = value_pin(env, &launch->steps, value_read(env, extents));
  for (const char *axis = "xyz"; *axis; axis++) {
    Value extent = !is_number     ? lower_member(env, extents, intern(env, (char[]){*axis, '\0'}), extents.span)
                   : *axis == 'x' ? extents
                                  : value_integer(env, SCALAR_U32, 1, extents.span);
    VEC_PUSH(env->arena, launch->operands, convert(env, extent, type).code);
  }
}

static Launch launch_open(Env *env, Span span, Value grid, Value block, Value shared) {
  Launch launch = {.env = env, .span = span};
  VEC_PUSH(env->arena, launch.operands, NULL);
  add_extents(&launch, grid);
  add_extents(&launch, block);
  VEC_PUSH(env->arena, launch.operands, convert(env, shared, type_scalar(env, SCALAR_U64)).code);
  return launch;
}

// Its value is that of a call that succeeded.
static Value launch_close(Launch *launch, const Code *kernel) {
  Env *env = launch->env;
  launch->operands.items[0] = kernel;
  Code *code = code_new(env->arena, CODE_LAUNCH, SCALAR_VOID, launch->operands.count, launch->operands.items);
  code->span = launch->span;
  code->value = launch->is_indirect;
  if (launch->attributes.count) code->target = code_sequence(env->arena, launch->attributes);
  emit(env, &launch->steps, code);
  return value_after(env, launch->steps, value_integer(env, SCALAR_I32, 0, launch->span));
}

static const Type *pointed_function(Value kernel) {
  return kernel.type->kind == TYPE_POINTER && kernel.type->element->kind == TYPE_FUNCTION ? kernel.type->element : NULL;
}

static bool has_unknown_argument(const Instance *instance) {
  VEC_EACH (argument, instance->arguments) {
    if ((*argument)->kind == ENTITY_TYPE && (*argument)->type->kind == TYPE_UNKNOWN) return true;
  }
  return false;
}

static Value launch_with_arguments(Launch *launch, Value kernel, ValueList arguments) {
  Env *env = launch->env;
  if (kernel.kind == VALUE_FUNCTIONS) {
    Call call = {.functions = kernel.functions, .arguments = arguments};
    Choice choice = resolve_overload(env, &call);
    // Arguments of types that no header declares must not hide the launch's shape.
    call.guesses = true;
    if (!choice.instance || has_unknown_argument(choice.instance)) choice = resolve_overload(env, &call);
    Instance *instance = choice.instance;
    if (instance) {
      pass_arguments(env, instance, arguments, &launch->operands, launch->span);
      const Code *code = instance_code(env, instance);
      if (choice.is_contested)
        function_assume(env->arena, code->function, ASSUMES_GUESS,
                        "the launch is of this overload (its arguments do not settle that)");
      return launch_close(launch, code);
    }
  }
  kernel = value_read(env, kernel);
  const Type *function = pointed_function(kernel);
  if (!function || function->parameters.count != arguments.count) {
    emit(env, &launch->steps, kernel.code);
    return value_after(env, launch->steps,
                       value_opaque(env, launch->span, arguments, "the kernel of this launch is not known"));
  }
  for (uint32_t i = 0; i < arguments.count; i++)
    VEC_PUSH(env->arena, launch->operands, pass_argument(env, arguments.items[i], function->parameters.items[i]));
  return launch_close(launch, kernel.code);
}

Value lower_launch(Env *env, const Node *call) {
  Span span = span_of(env, call);
  Value kernel = lower_expression(env, field_of(call, "function"));
  ValueList shape = lower_arguments(env, child_of_kind(env, call, NODE_kernel_call_syntax));
  ValueList arguments = lower_arguments(env, field_of(call, "arguments"));
  if (shape.count < 2) return value_opaque(env, span, arguments, "this launch lacks its block");
  Value shared = shape.count > 2 ? shape.items[2] : value_integer(env, SCALAR_U64, 0, span);
  Launch launch = launch_open(env, span, shape.items[0], shape.items[1], shared);
  return launch_with_arguments(&launch, kernel, arguments);
}

bool is_launch_function(const char *name) {
  static const char *const endings[] = {"Kernel", "KernelEx", "KernelExC", "CooperativeKernel"};
  size_t prefix = strncmp(name, "cudaLaunch", 10) == 0 ? 10 : strncmp(name, "hipLaunch", 9) == 0 ? 9 : 0;
  for (size_t i = 0; prefix && i < COUNT_OF(endings); i++) {
    if (strcmp(name + prefix, endings[i]) == 0) return true;
  }
  return false;
}

// The kernel is any pointer here, so only the flattener can tell what the array of pointers to its arguments holds.
static Value launch_through_pointers(Launch *launch, Value kernel, Value pointers) {
  Env *env = launch->env;
  const Type *pointer = type_pointer(env, type_qualified(env, type_scalar(env, SCALAR_VOID), QUALIFIER_CONST));
  VEC_PUSH(env->arena, launch->operands, convert(env, pointers, type_pointer(env, pointer)).code);
  launch->is_indirect = true;
  return launch_close(launch, convert(env, kernel, pointer).code);
}

// From the pinned cudaLaunchConfig_t.
static Launch launch_configured(Env *env, Value configuration, Span span) {
  Launch launch = launch_open(env, span, lower_member(env, configuration, intern(env, "gridDim"), span),
                              lower_member(env, configuration, intern(env, "blockDim"), span),
                              lower_member(env, configuration, intern(env, "dynamicSmemBytes"), span));
  const Entity *reader = lookup_in_namespace(env, env->lowerer->global, intern(env, "__lanewise_launch_attribute"));
  for (int i = 0; reader && type_is_of_library(configuration.type) && i < 4; i++) {
    Value read = call_value(env, value_functions(env, reader, span),
                            VALUES(configuration, value_integer(env, SCALAR_I32, i, span)), span);
    VEC_PUSH(env->arena, launch.attributes,
             steps_hold(env->arena, &launch.steps, convert(env, read, type_scalar(env, SCALAR_U32)).code));
  }
  return launch;
}

// cudaLaunchKernel(kernel, grid, block, pointers to the arguments, shared bytes, stream)
// cudaLaunchKernelEx(&configuration, kernel, arguments...)
// cudaLaunchKernelExC(&configuration, kernel, pointers to the arguments)
Value lower_launch_function(Env *env, const char *name, const Node *call) {
  Span span = span_of(env, call);
  ValueList given = lower_arguments(env, field_of(call, "arguments"));
  bool is_configured = strstr(name, "KernelEx"), takes_pointers = !is_configured || strstr(name, "KernelExC");
  if (given.count < (is_configured ? 2U + takes_pointers : 4U))
    return value_opaque(env, span, given, "`%s` lacks arguments", name);
  if (!is_configured) {
    Value shared = given.count > 4 ? given.items[4] : value_integer(env, SCALAR_U64, 0, span);
    Launch launch = launch_open(env, span, given.items[1], given.items[2], shared);
    return launch_through_pointers(&launch, given.items[0], given.items[3]);
  }
  CodeList steps = {0};
  Launch launch = launch_configured(env, value_pin(env, &steps, apply_arrow(env, given.items[0], span)), span);
  return value_after(env, steps,
                     takes_pointers
                         ? launch_through_pointers(&launch, given.items[1], given.items[2])
                         : launch_with_arguments(&launch, given.items[1], values_of(given.items + 2, given.count - 2)));
}
