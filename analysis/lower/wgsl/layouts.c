// Types, and where their parts lie in memory.
#include "analysis/lower/wgsl/shader.h"

#include <stdlib.h>

#define SCALAR_LAYOUT(kind, bytes)                                                                                     \
  [kind] = {.form = FORM_SCALAR, .number = (kind), .count = 1, .alignment = (bytes), .size = (bytes)}

static const int64_t largest_size = (int64_t)1 << 32;
const Layout layout_unknown = {.form = FORM_UNKNOWN, .alignment = 1}, layout_void = {.form = FORM_VOID, .alignment = 1};

const Layout *layout_scalar(Number number) {
  static const Layout scalars[] = {SCALAR_LAYOUT(NUMBER_ABSTRACT_INT, 8), SCALAR_LAYOUT(NUMBER_ABSTRACT_FLOAT, 8),
                                   SCALAR_LAYOUT(NUMBER_BOOL, 4),         SCALAR_LAYOUT(NUMBER_I32, 4),
                                   SCALAR_LAYOUT(NUMBER_U32, 4),          SCALAR_LAYOUT(NUMBER_F16, 2),
                                   SCALAR_LAYOUT(NUMBER_F32, 4),          SCALAR_LAYOUT(NUMBER_I64, 8),
                                   SCALAR_LAYOUT(NUMBER_U64, 8),          SCALAR_LAYOUT(NUMBER_F64, 8)};
  return &scalars[number];
}

Scalar number_scalar(Number number) {
  static const Scalar scalars[] = {SCALAR_I64, SCALAR_F64, SCALAR_BOOL, SCALAR_I32, SCALAR_U32,
                                   SCALAR_I64, SCALAR_U64, SCALAR_F32,  SCALAR_F32, SCALAR_F64};
  return scalars[number];
}

static Layout *repeat(Arena *arena, Form form, const Layout *element, uint32_t count) {
  Layout *layout = ARENA_NEW(arena, Layout);
  int64_t stride = round_up(element->size, element->alignment);
  *layout = (Layout){form, element->number, element, count, element->alignment, stride * count, .stride = stride};
  return layout;
}

const Layout *layout_vector(Arena *arena, Number number, uint32_t count) {
  if (count == 1) return layout_scalar(number);
  Layout *vector = repeat(arena, FORM_VECTOR, layout_scalar(number), count);
  vector->alignment *= count == 2 ? 2 : 4;
  return vector;
}

const Layout *layout_matrix(Arena *arena, Number number, uint32_t columns, uint32_t rows) {
  return repeat(arena, FORM_MATRIX, layout_vector(arena, number, rows), columns);
}

const Layout *layout_array(Arena *arena, const Layout *element, uint32_t count) {
  if (element->form == FORM_UNKNOWN || (count && element->size > largest_size / count)) return &layout_unknown;
  return repeat(arena, FORM_ARRAY, element, count);
}

const Layout *layout_pointer(Arena *arena, const Layout *target, bool is_shared) {
  Layout *pointer = ARENA_NEW(arena, Layout);
  *pointer = (Layout){.form = FORM_POINTER, .element = target, .alignment = 8, .size = 8, .is_shared = is_shared};
  return pointer;
}

static void add_member(Arena *arena, Layout *record, Member member, uint32_t alignment, int64_t size) {
  member.offset = round_up(record->size, alignment);
  record->size = member.offset + size;
  if (alignment > record->alignment) record->alignment = alignment;
  VEC_PUSH(arena, record->members, member);
}

const Layout *layout_pair(Arena *arena, Member first, Member second) {
  Layout *pair = ARENA_NEW(arena, Layout);
  pair->form = FORM_STRUCT;
  add_member(arena, pair, first, first.layout->alignment, first.layout->size);
  add_member(arena, pair, second, second.layout->alignment, second.layout->size);
  return pair;
}

const Layout *layout_with(Arena *arena, const Layout *layout, Number number) {
  if (layout->form == FORM_MATRIX) return layout_matrix(arena, number, layout->count, layout->element->count);
  return layout_parts(layout) ? layout_vector(arena, number, layout->count) : layout;
}

const Layout *layout_concrete(Arena *arena, const Layout *layout) {
  if (layout->number > NUMBER_ABSTRACT_FLOAT) return layout;
  return layout_with(arena, layout, layout->number == NUMBER_ABSTRACT_INT ? NUMBER_I32 : NUMBER_F32);
}

uint32_t layout_parts(const Layout *layout) {
  if (layout->form == FORM_MATRIX) return layout->count * layout->element->count;
  return layout->form == FORM_SCALAR || layout->form == FORM_VECTOR ? layout->count : 0;
}

const Node *shader_attribute(const Shader *shader, const Node *owner, const char *name) {
  EACH_CHILD(child, owner) {
    if (node_is(child, "attribute") && strcmp(shader_text(shader, node_field(child, "name")), name) == 0)
      return node_first_named(node_field(child, "arguments"));
  }
  return NULL;
}

const Layout *layout_of(Shader *shader, const Node *name) {
  if (!node_is(name, "name")) return &layout_unknown;
  const Layout *layout = layout_named(shader, name);
  if (!layout) string_list_add(shader->arena, &shader->module->missing, shader_name(shader, name));
  return layout ? layout : &layout_unknown;
}

static const Layout *struct_layout(Shader *shader, const Node *node) {
  Layout *record = ARENA_NEW(shader->arena, Layout);
  *record = (Layout){.form = FORM_STRUCT, .alignment = 1};
  bool is_open = false;
  EACH_CHILD(child, node) {
    if (!node_is(child, "member")) continue;
    const Layout *layout = layout_of(shader, node_field(child, "type"));
    const Node *aligned = shader_attribute(shader, child, "align"), *sized = shader_attribute(shader, child, "size");
    const Node *builtin = shader_attribute(shader, child, "builtin");
    int64_t alignment = layout->alignment, size = layout->size;
    // What follows an array of unknown length lies at an unknown offset.
    if (is_open || layout->form == FORM_UNKNOWN || (aligned && !shader_constant(shader, aligned, &alignment)) ||
        (sized && !shader_constant(shader, sized, &size)))
      return &layout_unknown;
    if (alignment <= 0 || alignment > INT32_MAX || size < 0 || size > largest_size) return &layout_unknown;
    Member member = {shader_text(shader, node_field(child, "name")), layout, 0,
                     builtin ? shader_text(shader, builtin) : NULL};
    add_member(shader->arena, record, member, (uint32_t)alignment, size);
    is_open = size == 0;
  }
  record->size = is_open ? 0 : round_up(record->size, record->alignment);
  return record;
}

// A struct or an alias of the module. One that holds itself is unknown.
static const Layout *declared_layout(Shader *opened, const Node *node) {
  Module *module = opened->module;
  uint64_t key = map_key(opened->declaration);
  const Layout *layout = map_get(&module->layouts, key);
  if (layout) return layout;
  map_put(module->arena, &module->layouts, key, &layout_unknown);
  if (node->broken) return &layout_unknown;
  layout = node_is(node, "struct") ? struct_layout(opened, node) : layout_of(opened, node_field(node, "type"));
  map_put(module->arena, &module->layouts, key, layout);
  return layout;
}

// The number of `vec3f` or `vec3<f32>`, from what follows the size.
static const Layout *element_of(Shader *shader, const char *suffix, const Node *argument) {
  static const char letters[] = "iuhf";
  static const Number numbers[] = {NUMBER_I32, NUMBER_U32, NUMBER_F16, NUMBER_F32};
  if (!*suffix) return argument ? layout_of(shader, argument) : layout_scalar(NUMBER_ABSTRACT_INT);
  const char *letter = suffix[1] ? NULL : strchr(letters, *suffix);
  return letter ? layout_scalar(numbers[letter - letters]) : NULL;
}

static bool is_extent(char digit) { return digit >= '2' && digit <= '4'; }

static const Layout *numeric_layout(Shader *shader, const char *name, const Node *argument) {
  static const char *const scalars[] = {"bool", "i32", "u32", "i64", "u64", "f16", "f32", "f64"};
  for (size_t i = 0; i < COUNT_OF(scalars); i++) {
    if (strcmp(name, scalars[i]) == 0) return layout_scalar(NUMBER_BOOL + i);
  }
  bool is_vector = strncmp(name, "vec", 3) == 0 && is_extent(name[3]);
  bool is_matrix = strncmp(name, "mat", 3) == 0 && is_extent(name[3]) && name[4] == 'x' && is_extent(name[5]);
  const Layout *element = is_vector || is_matrix ? element_of(shader, name + (is_vector ? 4 : 6), argument) : NULL;
  if (!element || element->form != FORM_SCALAR) return element ? &layout_unknown : NULL;
  return is_vector
             ? layout_vector(shader->arena, element->number, (uint32_t)(name[3] - '0'))
             : layout_matrix(shader->arena, element->number, (uint32_t)(name[3] - '0'), (uint32_t)(name[5] - '0'));
}

static const Layout *array_layout(Shader *shader, const Node *element) {
  if (!element) return layout_array(shader->arena, layout_scalar(NUMBER_ABSTRACT_INT), 0);
  // A count that the host overrides leaves the size unknown, as a run-time one does.
  int64_t count = 0;
  if (!node_next_named(element) || !shader_constant(shader, node_next_named(element), &count)) count = 0;
  if (count < 0 || count > INT32_MAX) return &layout_unknown;
  const Layout *layout = layout_of(shader, element);
  return layout->size ? layout_array(shader->arena, layout, (uint32_t)count) : &layout_unknown;
}

// "rgba16float" has four channels of 16 bits, and "rgb10a2unorm" names them in two runs.
static int64_t texel_bytes(const char *format) {
  int64_t bits = 0;
  for (size_t channels; (channels = strspn(format, "rgba")) > 0 && format[channels] > '0' && format[channels] <= '9';) {
    char *rest = NULL;
    bits += (int64_t)channels * (strtol(format + channels, &rest, 10) & 127);
    format = rest;
  }
  return bits >= 8 && bits <= 128 ? bits / 8 : 16;
}

static const Layout *handle_layout(Shader *shader, const char *name, const Node *argument) {
  Layout *handle = ARENA_NEW(shader->arena, Layout);
  const char *texel = shader_text(shader, argument);
  *handle = (Layout){.form = FORM_HANDLE, .alignment = 8, .size = 8, .stride = texel_bytes(texel)};
  handle->number = strstr(texel, "uint") || !strcmp(texel, "u32")   ? NUMBER_U32
                   : strstr(texel, "sint") || !strcmp(texel, "i32") ? NUMBER_I32
                                                                    : NUMBER_F32;
  handle->count = strstr(name, "_1d") ? 1 : strstr(name, "_3d") ? 3 : 2;
  handle->is_shared = strstr(name, "storage") && strstr(shader_text(shader, node_next_named(argument)), "write");
  handle->is_depth = strstr(name, "depth") != NULL;
  return handle;
}

static const Layout *built_in_layout(Shader *shader, const char *name, const Node *argument) {
  if (strcmp(name, "array") == 0) return array_layout(shader, argument);
  if (strcmp(name, "atomic") == 0) return layout_of(shader, argument);
  if (strncmp(name, "texture_", 8) == 0 || strncmp(name, "sampler", 7) == 0)
    return handle_layout(shader, name, argument);
  if (strcmp(name, "ptr") != 0) return numeric_layout(shader, name, argument);
  const char *space = shader_text(shader, argument);
  return layout_pointer(shader->arena, layout_of(shader, node_next_named(argument)),
                        strcmp(space, "function") != 0 && strcmp(space, "private") != 0);
}

const Layout *layout_named(Shader *shader, const Node *name) {
  if (!module_descend(shader->module)) return &layout_unknown;
  Shader opened;
  const Node *node = module_open(shader->module, shader_name(shader, name), &opened);
  const Layout *layout = NULL;
  if (!node)
    layout = built_in_layout(shader, shader_name(shader, name), node_first_named(node_field(name, "template")));
  else if (node_is(node, "struct") || node_is(node, "alias"))
    layout = declared_layout(&opened, node);
  shader->module->depth--;
  return layout;
}
