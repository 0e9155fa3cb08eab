// Host code: which functions lead to a launch, and what each launch passes.
#include "analysis/lower/cubecl/expander.h"

enum { MOST_LAUNCHES = 256, MOST_CALLERS = 4096 };

// NULL unless it is one of this file's.
static const Phrase *kernel_of(Crate *crate, const Phrase *callee) {
  const Phrase *path = phrase_field(callee, "path");
  if (!path || !is_one_of(rust_name(callee), "launch launch_unchecked")) return NULL;
  const Import *import = map_get(&crate->imports, crate_key(crate_span(crate, path->span).file, rust_name(path)));
  if (!crate_list(crate, crate->root, import ? import->name : rust_name(path)).count) return NULL;
  const Phrase *kernel = crate_find(crate, path, ITEM_VALUE, NULL);
  bool is_ours = kernel && crate_span(crate, kernel->span).file == crate->root && !kernel->broken;
  return is_ours && phrase_is(kernel, "function_item") && crate_attribute(crate, kernel, "cube") ? kernel : NULL;
}

// Of a CubeDim, a CubeCount::Static, or the tuple that converts to either.
static void add_extents(Expander *expander, CodeList *operands, const Value *shape) {
  shape = cube_open(shape);
  if (shape->kind == VALUE_CHOICE && shape->code->kind == CODE_CONSTANT) shape = shape->parts.items[shape->code->value];
  bool is_known = shape->kind == VALUE_RECORD && shape->parts.count == 3;
  for (int axis = 0; axis < 3; axis++) {
    const char *name = (const char *[]){"x", "y", "z"}[axis];
    const Value *extent = is_known ? (shape->names.count ? cube_part(shape, name) : shape->parts.items[axis]) : NULL;
    VEC_PUSH(
        expander->arena, *operands,
        cube_code(expander,
                  extent ? extent : cube_derived(expander, shape, arena_printf(expander->arena, ".%s", name), NULL),
                  &cube_u32));
  }
}

const Value *cube_launch(Expander *expander, const Phrase *callee, const Phrase *call) {
  Arena *arena = expander->arena;
  const Phrase *kernel = kernel_of(expander->crate, callee);
  if (!kernel) return NULL;
  ValueList arguments = {0};
  PHRASE_EACH (argument, phrase_field(call, "arguments")) VEC_PUSH(arena, arguments, cube_operand(expander, argument));
  if (expander->is_gone || expander->is_trial || expander->refusal || arguments.count < 3 ||
      expander->hosts->launches++ >= MOST_LAUNCHES)
    return cube_unknown(expander, NULL);
  map_put(arena, &expander->hosts->met, map_key(callee), callee);
  Request request = {.types =
                         cube_type_arguments(expander, phrase_field(phrase_field(call, "function"), "type_arguments")),
                     .arguments = {arguments.items + 3, arguments.count - 3, arguments.count - 3},
                     .is_checked = name_is(rust_name(callee), "launch")};
  CodeList operands = {0};
  VEC_PUSH(arena, operands, step_function(arena, cube_instance(expander->crate, kernel, &request)));
  add_extents(expander, &operands, arguments.items[1]);
  add_extents(expander, &operands, arguments.items[2]);
  VEC_PUSH(arena, operands, code_integer(arena, SCALAR_I64, 0));
  VEC_EACH (passed, request.passed) VEC_PUSH(arena, operands, *passed);
  Code *launch = code_new(arena, CODE_LAUNCH, SCALAR_VOID, operands.count, operands.items);
  cube_add(expander, step_at(crate_span(expander->crate, call->span), launch));
  return cube_unknown(expander, NULL);
}

// Runs a function with unknown arguments.
static void add_host(Crate *crate, Hosts *hosts, const Phrase *item) {
  Function *function = ARENA_NEW(crate->arena, Function);
  *function = (Function){.name = rust_name(item), .span = crate_span(crate, item->span), .reaches_launch = true};
  CodeList declarations = {0};
  Expander expander = {.crate = crate,
                       .arena = crate->arena,
                       .hosts = hosts,
                       .function = function,
                       .declarations = &declarations,
                       .here = item->span};
  hosts->launches = 0;
  const Phrase *block = item->parent ? item->parent->parent : NULL;
  ValueList arguments = {0};
  if (phrase_is(block, "impl_item")) {
    cube_open_generics(&expander, block, (ValueList){0});
    cube_close_generics(expander.locals, NULL);
    const Type *type = cube_type(&expander, phrase_field(block, "type"));
    cube_declare(&expander, "Self", cube_type_value(&expander, type));
    if (phrase_child(phrase_field(item, "parameters"), "self_parameter"))
      arguments = VALUES(&expander, cube_coerce(&expander, cube_unknown(&expander, NULL), type));
  }
  cube_invoke(&expander,
              &(Value){.kind = VALUE_FUNCTION,
                       .type = &cube_unknown_type,
                       .name = function->name,
                       .phrase = item,
                       .locals = expander.locals},
              arguments, item);
  function->body = code_sequence(crate->arena, expander.steps);
  if (hosts->launches) VEC_PUSH(crate->arena, crate->program->hosts, function);
}

// The functions that hold a launch, and those that call them by name, in that order. `called` gets those with a caller.
static PhraseList find_reaching(Crate *crate, Hosts *hosts, PhraseList launches, Map *called) {
  PhraseList reaching = {0};
  VEC_EACH (launch, launches) {
    const Phrase *function = crate_enclosing(crate, *launch, "function_item");
    if (!function || map_get(&hosts->reaching, map_key(function))) continue;
    map_put(crate->arena, &hosts->reaching, map_key(function), function);
    VEC_PUSH(crate->arena, reaching, function);
  }
  for (uint32_t next = 0; next < reaching.count && reaching.count < launches.count + MOST_CALLERS; next++) {
    const Phrase *callee = reaching.items[next];
    PhraseList callers = crate_list(crate, &crate->by_callee, rust_name(callee));
    VEC_EACH (caller, callers) {
      if (*caller == callee || crate_span(crate, (*caller)->span).file->built_in) continue;
      map_put(crate->arena, called, map_key(callee), callee);
      if (!map_get(&hosts->reaching, map_key(*caller))) VEC_PUSH(crate->arena, reaching, *caller);
      map_put(crate->arena, &hosts->reaching, map_key(*caller), *caller);
    }
  }
  return reaching;
}

void cube_find_hosts(Crate *crate) {
  VEC_EACH (kernel, crate->kernels) crate_load_launchers(crate, rust_name(*kernel));
  PhraseList launches = {0};
  for (uint32_t i = 0; i < crate->launches.count; i++) {
    if (kernel_of(crate, crate->launches.items[i])) VEC_PUSH(crate->arena, launches, crate->launches.items[i]);
  }
  Hosts hosts = {0};
  Map called = {0};
  PhraseList reaching = find_reaching(crate, &hosts, launches, &called);
  VEC_EACH (function, reaching) {
    if (!map_get(&called, map_key(*function))) add_host(crate, &hosts, *function);
  }
  // A launch that no caller was followed to.
  VEC_EACH (launch, launches) {
    const Phrase *function = crate_enclosing(crate, *launch, "function_item");
    if (map_get(&hosts.met, map_key(*launch)) || !function || !map_get(&called, map_key(function))) continue;
    map_put(crate->arena, &called, map_key(function), NULL);
    add_host(crate, &hosts, function);
  }
}
