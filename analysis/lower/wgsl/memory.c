// The built-in functions that concern memory: barriers, atomics, textures and the length of an array.
#include "analysis/lower/wgsl/shader.h"

// A texture that can be written is memory. Its real layout is the driver's; this one only keeps texels apart.
enum { TEXTURE_EXTENT = 1 << 16, TEXTURE_AXES = 3 };

static Datum nothing(void) { return (Datum){.layout = &layout_void}; }

static void add_barrier(Shader *shader, uint32_t fences, Span span) {
  shader_add(shader, step_barrier(shader->arena, span, SCOPE_BLOCK, fences, NULL));
}

static Datum uniform_load(Shader *shader, Datum pointer, Span span) {
  add_barrier(shader, FENCE_SHARED, span);
  Datum value = datum_load(shader, (Datum){.layout = pointer.layout->element,
                                           .address = pointer.address,
                                           .is_reference = true,
                                           .is_shared = true,
                                           .span = pointer.span});
  add_barrier(shader, FENCE_SHARED, span);
  return layout_parts(value.layout) ? datum_unknown(shader, value.layout, SCOPE_BLOCK, "it is read from memory")
                                    : value;
}

static Datum exchange_result(Shader *shader, Datum old, Datum compared) {
  const Layout *flag = layout_scalar(NUMBER_BOOL);
  Datum pair = datum_declare(shader, NULL,
                             layout_pair(shader->arena, (Member){.name = "old_value", .layout = old.layout},
                                         (Member){.name = "exchanged", .layout = flag}));
  datum_store(shader, datum_at(shader, pair, old.layout, shader_integer(shader, 0)), old);
  datum_store(shader, datum_at(shader, pair, flag, shader_integer(shader, pair.layout->members.items[1].offset)),
              datum_combine(shader, OP_EQUAL, old, compared));
  return pair;
}

static Datum atomic(Shader *shader, const char *name, DatumList arguments) {
  const AtomicName *row = atomic_of(shader->arena, name);
  Datum pointer = arguments.items[0];
  const Layout *layout = pointer.layout->element;
  if (!row || arguments.count != row->arguments || layout->form != FORM_SCALAR) return (Datum){0};
  Datum zero = datum_scalar(shader, layout->number, shader_integer(shader, 0));
  Datum value = arguments.count > 1 ? datum_convert(shader, VEC_LAST(arguments), layout) : zero;
  Datum compared = arguments.count > 2 ? datum_convert(shader, arguments.items[1], layout) : zero;
  if (datum_is_unknown(value) || datum_is_unknown(compared)) return datum_is_unknown(value) ? value : compared;
  Code *code =
      step_atomic(shader->arena, row->operation, SCOPE_GRID, pointer.address, value.parts[0], compared.parts[0]);
  Datum old = datum_scalar(shader, layout->number, step_at(pointer.span, code));
  return arguments.count > 2 ? exchange_result(shader, old, compared) : old;
}

// Something that the host decides, named by the call that asks for it.
static Datum measure(Shader *shader, const char *function, const char *subject, uint32_t count) {
  const char *path = arena_printf(shader->arena, "%s(%s)", function, subject);
  return datum_load(
      shader, (Datum){.layout = layout_vector(shader->arena, NUMBER_U32, count), .is_reference = true, .path = path});
}

// The coordinates are all the arguments after the texture, but for the value of a store.
static void access_texel(Shader *shader, DatumList arguments, bool is_store, Span span) {
  Arena *arena = shader->arena;
  const Code *offset = shader_integer(shader, 0), *is_inside = code_integer(arena, SCALAR_BOOL, true);
  int64_t texel = arguments.items[0].layout->stride, step = texel;
  for (uint32_t i = 1, axis = 0; i + is_store < arguments.count; i++) {
    for (uint32_t part = 0; part < layout_parts(arguments.items[i].layout) && axis < TEXTURE_AXES; part++, axis++) {
      const Code *coordinate = code_cast(arena, SCALAR_U32, arguments.items[i].parts[part]);
      const Code *fits =
          code_binary(arena, OP_LESS, SCALAR_BOOL, coordinate, code_integer(arena, SCALAR_U32, TEXTURE_EXTENT));
      is_inside = code_binary(arena, OP_AND, SCALAR_BOOL, is_inside, fits);
      offset = code_binary(arena, OP_ADD, SCALAR_I64, offset,
                           code_binary(arena, OP_MULTIPLY, SCALAR_I64, code_cast(arena, SCALAR_I64, coordinate),
                                       shader_integer(shader, step)));
      step *= TEXTURE_EXTENT;
    }
  }
  const Code *address = code_offset(arena, arguments.items[0].address, offset), *bytes = shader_integer(shader, texel);
  Code *access = step_at(span, step_untracked(arena, address, bytes, is_store ? "it is a texel" : NULL));
  access->bulk = true;
  access->fences = FENCE_IMAGE;
  shader_add(shader, step_if(arena, is_inside, access, NULL));
}

static Datum texture(Shader *shader, const char *name, DatumList arguments, Span span) {
  // Only textureGather has an argument before its texture.
  Datum handle = arguments.items[arguments.count > 1 && arguments.items[0].layout->form != FORM_HANDLE];
  const Layout *layout = handle.layout;
  if (layout->form != FORM_HANDLE) return (Datum){0};
  if (strstr(name, "Dimensions") || strstr(name, "Num")) {
    const Layout *result = layout_vector(shader->arena, NUMBER_U32, strstr(name, "Num") ? 1 : layout->count);
    bool is_base_level = arguments.count == 1 ||
                         (layout_parts(arguments.items[1].layout) &&
                          arguments.items[1].parts[0]->kind == CODE_CONSTANT && !arguments.items[1].parts[0]->value);
    return handle.path && is_base_level ? measure(shader, name, handle.path, result->count)
                                        : datum_unknown(shader, result, SCOPE_THREAD, "it is a texture's size");
  }
  bool is_store = strcmp(name, "textureStore") == 0;
  if (layout->is_shared && arguments.items[0].layout->form == FORM_HANDLE)
    access_texel(shader, arguments, is_store, span);
  uint32_t count = layout->is_depth && !strstr(name, "Gather") ? 1 : 4;
  return is_store ? nothing()
                  : datum_unknown(shader, layout_vector(shader->arena, layout->number, count), SCOPE_THREAD,
                                  "it is read from a texture");
}

Datum builtin_memory(Shader *shader, const char *name, DatumList arguments, Span span) {
  if (is_one_of(name, "workgroupBarrier storageBarrier textureBarrier")) {
    add_barrier(shader, *name == 'w' ? FENCE_SHARED : *name == 's' ? FENCE_GLOBAL : FENCE_IMAGE, span);
    return nothing();
  }
  if (strcmp(name, "subgroupBarrier") == 0) {
    shader_add(shader, step_barrier(shader->arena, span, SCOPE_WARP, FENCE_SHARED | FENCE_GLOBAL, NULL));
    return nothing();
  }
  if (!arguments.count) return (Datum){0};
  if (strncmp(name, "texture", 7) == 0) return texture(shader, name, arguments, span);
  Datum pointer = arguments.items[0];
  if (pointer.layout->form != FORM_POINTER) return (Datum){0};
  if (strcmp(name, "workgroupUniformLoad") == 0) return uniform_load(shader, pointer, span);
  if (strncmp(name, "atomic", 6) == 0) return atomic(shader, name + 6, arguments);
  if (strcmp(name, "arrayLength") != 0) return (Datum){0};
  const char *subject = span_text(shader->arena, pointer.span);
  return *subject == '&' && !strchr(subject, '*')
             ? measure(shader, name, subject, 1)
             : datum_unknown(shader, layout_scalar(NUMBER_U32), SCOPE_GRID, "it is an array's length");
}
