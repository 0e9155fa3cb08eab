// Instructions that happen at a place and a time, unlike pure ones.
#include "analysis/ir/flatten/flattener.h"

static uint64_t hash_span(uint64_t hash, Span span) {
  return hash_mix(hash_mix(hash, map_key(span.file)), (uint64_t)span.begin << 32 | span.end);
}

static uint32_t site_index(Flattener *flattener, Site site) {
  uint64_t key = hash_span(hash_mix(map_key(site.reason), (uint64_t)site.size << 32 | site.alignment), site.span);
  key = hash_mix(key, site.kind | site.atomic << 4 | site.scope << 8 | site.fences << 12 | site.bulk << 20 |
                          site.is_volatile << 21 | site.route << 22 | site.queue << 24 | site.has_length << 27 |
                          site.is_unfused << 28);
  key = hash_mix(key, (uint64_t)site.streamed << 32 | site.sync);
  if (site.tile) key = hash_mix(key, site.tile->vector_bytes);
  for (const CallChain *call = site.via; call; call = call->caller) key = hash_span(key, call->span);
  uint32_t known = map_get_number(&flattener->site_indices, key);
  if (known) return known - 1;
  VEC_PUSH(flattener->arena, flattener->sites, site);
  map_put_number(flattener->arena, &flattener->site_indices, key, flattener->sites.count);
  return flattener->sites.count - 1;
}

uint32_t site_here(Flattener *flattener, Site site) {
  const Frame *frame = &flattener->frame;
  site.via = frame->via;
  if (frame->library_call.file) site.span = flattener->argument.file ? flattener->argument : frame->library_call;
  flattener->argument = (Span){0};
  if ((!site.span.file || site.span.file->built_in) && frame->function) site.span = frame->function->span;
  return site_index(flattener, site);
}

ValueId emit_effect(Flattener *flattener, Instruction instruction, Site site) {
  instruction.value = site_here(flattener, site);
  instruction.loop = flattener->loop;
  instruction.guard =
      flattener->state.path ? flattener->state.path->guard : graph_constant(&flattener->graph, SCALAR_BOOL, false);
  ValueId id = graph_append(&flattener->graph, instruction);
  if (flattener->state.path) VEC_PUSH(flattener->arena, flattener->effects, id);
  return id;
}

ValueId emit_unknown(Flattener *flattener, Scalar type, Scope agreeing, const char *reason) {
  return graph_append(
      &flattener->graph,
      (Instruction){
          .op = OP_UNKNOWN, .type = bits_type(type), .loop = flattener->loop, .value = agreeing, .text = reason});
}

Value unknown_value(Flattener *flattener, Scalar type, const char *reason, const Code *origin) {
  if (type == SCALAR_VOID) return (Value){0};
  return value_convert(flattener, (Value){.bits = emit_unknown(flattener, type, SCOPE_THREAD, reason)}, type, origin);
}

void emit_opaque(Flattener *flattener, Span span, const char *reason) {
  if (flattener->mode == MODE_KERNEL)
    emit_effect(flattener, (Instruction){.op = OP_OPAQUE}, (Site){.span = span, .reason = reason});
  flattener->running_launch = NULL;
  if (flattener->mode == MODE_CONSTANT) flattener->refusal = reason;
  state_change_memory(flattener, &flattener->state);
}

void emit_mark(Flattener *flattener, const Code *code, Value value) {
  Scalar type = graph_type(&flattener->graph, value.bits);
  if (flattener->mode != MODE_KERNEL || value.object || type <= SCALAR_BOOL || scalar_is_float(type) ||
      flattener->frame.library_call.file)
    return;
  emit_effect(flattener, (Instruction){.op = OP_MARK, .operands = {value.bits}},
              (Site){.span = code->span,
                     .reason = code->kind == CODE_SEQUENCE ? code->text : NULL,
                     .kind = code->kind == CODE_STORE ? ACCESS_STORE : ACCESS_LOAD});
}
