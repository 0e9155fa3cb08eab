// Instances that only a build script or a JIT compiler makes, and that the user names instead.
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

// Any qualifier is only for the reader.
static bool is_about(const char *text, const char *name) {
  size_t end = strcspn(text, "< "), length = strlen(name);
  return end == 0 || (end >= length && strncmp(text + end - length, name, length) == 0 &&
                      (end == length || text[end - length - 1] == ':'));
}

StringList asked_instances(const Lowerer *lowerer, const char *name, Span span) {
  const LowerOptions *options = lowerer->options;
  StringList all = options->instances ? options->instances(options, name, span, lowerer->arena) : (StringList){0},
             own = {0};
  VEC_EACH (text, all) {
    if (is_about(*text, name))
      VEC_PUSH(lowerer->arena, own, arena_printf(lowerer->arena, "%s%s", name, strchr(*text, '<')));
  }
  return own;
}

// Why the text names no instance, or NULL.
static const char *read_instance(Callable *callable, const char *text, Instance **instance) {
  Env *env = env_new(callable->env);
  env->source = unit_expression(env->lowerer->unit, text);
  const Node *node = unit_parse(env->lowerer->unit, env->source),
             *list = field_of(last_name_part(env, node), "arguments");
  if (!callable->template) return "it is no template";
  if (!list || node->broken) return "its syntax is broken";
  Entity functions = {.kind = ENTITY_FUNCTIONS, .items = template_arguments(env, list)};
  VEC_EACH (argument, functions.items) {
    if ((*argument)->type && (*argument)->type->kind == TYPE_UNKNOWN) return type_doubt(env, (*argument)->type);
  }
  *instance = instance_for_type(env, callable, &functions, NULL);
  return *instance ? NULL : "the arguments do not fit the template's parameters";
}

InstanceList named_instances(Callable *callable, StringList asked, Span span) {
  Lowerer *lowerer = callable->env->lowerer;
  Program *program = (lowerer->device_pass ? lowerer->device_pass : lowerer)->program;
  InstanceList instances = {0};
  VEC_EACH (text, asked) {
    Instance *instance = NULL;
    const char *fault = read_instance(callable, *text, &instance);
    if (!fault) {
      VEC_PUSH(lowerer->arena, instances, instance);
      continue;
    }
    Problem problem = {span, arena_printf(lowerer->arena, "`%s` is not instantiated: %s", *text, fault)};
    VEC_PUSH(lowerer->arena, program->problems, problem);
    VEC_PUSH(lowerer->arena, program->unmet_instances, *text);
  }
  return instances;
}
