// Descriptors that the host copies to device memory, such as tensor maps. A launch hands on their words as further
// arguments, and the kernel finds them with a CODE_PEEK.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_UPLOAD_BYTES = 4096 };

static Place *place_at(Flattener *flattener, Value pointer, int64_t *offset) {
  int64_t index = 0;
  return graph_is_constant(&flattener->graph, pointer.object, &index) && index &&
                 graph_is_constant(&flattener->graph, pointer.bits, offset)
             ? &flattener->places.items[index]
             : NULL;
}

Value read_fixed(Flattener *flattener, Value pointer, int64_t offset, Scalar type) {
  int64_t start = 0;
  const Place *place = place_at(flattener, pointer, &start);
  if (!place) return (Value){0};
  const Contents *contents = place->kind == PLACE_MEMORY
                                 ? place->uploaded
                                 : place_contents(flattener, (uint32_t)(place - flattener->places.items));
  return contents ? contents_read(flattener, contents, start + offset, type) : (Value){0};
}

void flatten_upload(Flattener *flattener, const Code *code) {
  Value to = flatten_code(flattener, code->operands[0]), from = flatten_code(flattener, code->operands[1]);
  ValueId bytes = flatten_number(flattener, code->operands[2], SCALAR_I64);
  int64_t start = 0, source_start = 0, size = 0;
  const Place *source = place_at(flattener, from, &source_start);
  const Contents *words = source ? place_contents(flattener, (uint32_t)(source - flattener->places.items)) : NULL;
  Place *target = place_at(flattener, to, &start);
  state_change_memory(flattener, &flattener->state);
  if (!flattener->state.path) return;
  if (!words || !target || target->kind != PLACE_MEMORY || !graph_is_constant(&flattener->graph, bytes, &size) ||
      size <= 0 || size > MAX_UPLOAD_BYTES || start < 0 || start > MAX_UPLOAD_BYTES) {
    place_forget(flattener, to, "the runtime writes it");
    return;
  }
  const Contents *old = target->uploaded ? target->uploaded : contents_new(flattener, 0, NULL, 0);
  words = contents_splice(flattener, old, start, size, contents_slice(flattener, words, source_start, size));
  // As with a cache, an upload that is skipped is taken to have been made by an earlier call.
  target->uploaded = contents_select(flattener, flattener->state.path->guard, words, old);
  target->uploaded_writer = NULL;
  VEC_PUSH(flattener->arena, flattener->upload_targets, (uint32_t)(target - flattener->places.items));
}

static void pass_words(Flattener *flattener, HostLaunch *launch, const Contents *words, Upload upload, int64_t start) {
  for (const Cell *cell = words->cells; cell < words->cells + words->count; cell++) {
    upload.field.type = cell->value.object ? SCALAR_POINTER : graph_type(&flattener->graph, cell->value.bits);
    if (upload.field.type == SCALAR_VOID || scalar_size(upload.field.type) != cell->size || cell->offset < start)
      continue;
    upload.field.offset = (uint32_t)(cell->offset - start);
    VEC_PUSH(flattener->arena, launch->uploads, upload);
    VEC_PUSH(flattener->arena, launch->arguments, cell->value);
  }
}

void pass_uploads(Flattener *flattener, HostLaunch *launch) {
  Map passed = {0};
  VEC_EACH (index, flattener->upload_targets) {
    const Place *place = &flattener->places.items[*index];
    if (place->variable && place->uploaded && !map_get(&passed, *index))
      pass_words(flattener, launch, place->uploaded,
                 (Upload){.field = {.name = place->variable->name, .space = SPACE_GLOBAL}, .symbol = place->variable},
                 0);
    map_put(flattener->arena, &passed, *index, place);
  }
  uint32_t holder = 0;
  VEC_EACH (parameter, launch->kernel->parameters) {
    VEC_EACH (field, parameter->fields) {
      int64_t start = 0;
      Place *place = place_at(flattener, launch->arguments.items[holder++], &start);
      if (!place || !place->uploaded || (place->uploaded_writer && place->uploaded_writer != launch->kernel)) continue;
      if (parameter->struct_size || !parameter->points_to_const) place->uploaded_writer = launch->kernel;
      pass_words(flattener, launch, place->uploaded,
                 (Upload){.field = {.name = field->name, .space = SPACE_GLOBAL}, .holder = holder - 1}, start);
    }
  }
}
