// The module's variables and constants, each lowered on first use.
#include "analysis/lower/wgsl/shader.h"

enum { MOST_DEPTH = 2 * UNIT_MAX_DEPTH, BINDING_ALIGNMENT = 256 };

const Node *module_open(Module *module, const char *name, Shader *shader) {
  static const Node unparsed = {.kind = "ERROR", .named = true, .broken = true};
  VEC_EACH (unit, module->units) {
    DeclarationList found = unit_find(*unit, name);
    if (!found.count) continue;
    *shader = (Shader){.module = module, .arena = module->arena, .declaration = found.items[0]};
    const Node *node = unit_parse(*unit, shader->declaration);
    return node ? node : &unparsed;
  }
  return NULL;
}

Datum module_miss(Shader *user, const char *name, Span span) {
  string_list_add(user->arena, &user->module->missing, name);
  return datum_fail(user, span, "`%s` is not declared", name);
}

bool module_descend(Module *module) {
  if (module->depth == MOST_DEPTH) return false;
  module->depth++;
  return true;
}

static Datum reference_to(Shader *shader, const Variable *variable, const Layout *layout) {
  return (Datum){.layout = layout, .address = code_address(shader->arena, variable), .is_reference = true};
}

static const char *address_space(const Shader *shader, const Node *variable) {
  return shader_text(shader, node_first_named(node_field(variable, "space")));
}

static Datum variable_datum(Shader *shader, const Node *node, const char *name) {
  const char *space = address_space(shader, node);
  const Layout *layout = NULL;
  shader_initial_value(shader, node, &layout);
  bool is_handle = layout->form == FORM_HANDLE;
  Storage storage = !strcmp(space, "workgroup")              ? STORAGE_SHARED
                    : !strcmp(space, "private")              ? STORAGE_PRIVATE
                    : !strcmp(space, "storage") || is_handle ? STORAGE_GLOBAL
                                                             : STORAGE_CONSTANT;
  Variable *variable = shader_variable(shader, name, layout, storage);
  variable->span = shader->declaration->name_span;
  if (storage == STORAGE_GLOBAL) variable->alignment = BINDING_ALIGNMENT;
  if (is_handle) variable->size = 0;
  Datum datum = reference_to(shader, variable, layout);
  datum.is_shared = storage != STORAGE_PRIVATE;
  datum.is_storage = storage == STORAGE_GLOBAL;
  // What a small buffer holds that is only read is the same for the whole dispatch, as in a uniform one.
  bool is_fixed = storage == STORAGE_GLOBAL && layout->size && layout->form != FORM_ARRAY &&
                  !strstr(shader_text(shader, node_next_named(node_first_named(node_field(node, "space")))), "write");
  datum.path = storage == STORAGE_CONSTANT || is_fixed || is_handle ? name : NULL;
  return datum;
}

// An override stands for its default, which the entry point lists as a guess; without one, it is a symbol.
static Datum value_datum(Shader *shader, const Node *node, const char *name) {
  const Layout *layout = NULL;
  Datum value = shader_initial_value(shader, node, &layout);
  if (!value.layout && layout->form != FORM_SCALAR) return (Datum){.layout = &layout_unknown};
  if (!value.layout) return datum_load(shader, (Datum){.layout = layout, .is_reference = true, .path = name});
  if (datum_is_unknown(value) || !shader->steps.count) return value;
  Variable *variable = shader_variable(shader, name, layout, STORAGE_FOLDED);
  Datum datum = reference_to(shader, variable, layout);
  datum_store(shader, datum, value);
  variable->initializer = code_sequence(shader->arena, shader->steps);
  return datum;
}

// What is named in capitals and not declared is taken for a constant that the host writes into the source.
static Datum undeclared_datum(Shader *user, const char *name, Span span) {
  if (name[strcspn(name, "abcdefghijklmnopqrstuvwxyz")]) return module_miss(user, name, span);
  string_list_add(user->arena, &user->module->missing, name);
  return datum_scalar(user, NUMBER_ABSTRACT_INT, step_symbol(user->arena, SYMBOL_MACRO, SCALAR_I32, name));
}

Datum module_datum(Shader *user, const char *name, Span span) {
  Module *module = user->module;
  Shader shader;
  const Node *node = module_open(module, name, &shader);
  if (!node) return undeclared_datum(user, name, span);
  Datum *datum = map_get(&module->data, map_key(shader.declaration));
  if (!datum) {
    datum = ARENA_NEW(module->arena, Datum);
    datum->layout = &layout_unknown;
    map_put(module->arena, &module->data, map_key(shader.declaration), datum);
    if (!node->broken && node_is(node, "variable")) *datum = variable_datum(&shader, node, name);
    if (!node->broken && node_is(node, "value")) *datum = value_datum(&shader, node, name);
  }
  return datum_is_unknown(*datum) ? datum_fail(user, span, "the declaration of `%s` is not understood", name) : *datum;
}

static void start_private_variables(Shader *entry, const Unit *unit) {
  Module *module = entry->module;
  VEC_EACH (declaration, unit->declarations) {
    Shader shader;
    const char *name = (*declaration)->names.count && !(*declaration)->has_body ? (*declaration)->names.items[0] : "";
    const Node *node = module_open(module, name, &shader);
    if (!node_is(node, "variable") || node->broken || strcmp(address_space(&shader, node), "private") != 0) continue;
    Datum place = module_datum(&shader, name, shader.declaration->name_span);
    if (!place.address) continue;
    steps_declare(module->arena, &shader.steps, place.address->variable);
    if (node_field(node, "value"))
      datum_store(&shader, place, shader_value(&shader, node_field(node, "value")));
    else
      datum_clear(&shader, place);
    shader_add(entry, code_sequence(module->arena, shader.steps));
  }
}

void module_start_invocation(Shader *entry) {
  VEC_EACH (unit, entry->module->units) start_private_variables(entry, *unit);
}
