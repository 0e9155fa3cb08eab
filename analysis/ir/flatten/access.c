// Loads, stores and copies: on private memory they become values, and on any other an OP_ACCESS.
#include "analysis/ir/flatten/flattener.h"

// A table of at most this many cells that is read at a run-time index becomes a chain of selects.
enum { MAX_TABLE_CELLS = 32, MAX_DIGEST_CELLS = 256, LEAST_BULK_BYTES = 16 };

// One side of an access, before its pointer is resolved to a place.
typedef struct {
  Site site;
  Scalar type;           // SCALAR_VOID for data that is not one scalar
  Value value, compared; // to store
  const Contents *cells; // in place of a value, where a copy has a private source
} Transfer;

// What a load gave: a value, or the cells of private memory.
typedef struct {
  Value value;
  const Contents *cells;
} Loaded;

static ValueId stored_bits(Flattener *flattener, const Transfer *transfer) {
  if (transfer->site.kind == ACCESS_LOAD) return 0;
  if (!transfer->cells) {
    flattener->stores_pointers |= transfer->value.object && !graph_equals(&flattener->graph, transfer->value.object, 0);
    return value_number(flattener, transfer->value);
  }
  for (uint32_t i = 0; i < transfer->cells->count; i++)
    flattener->stores_pointers |= transfer->cells->cells[i].value.object != 0;
  return contents_digest(flattener, transfer->cells);
}

// Host code that reads a place twice, with no store, launch or unfollowed call between, gets one value. So two
// arguments that are both `signal.data()` are known to be the same pointer.
static ValueId access_unfollowed(Flattener *flattener, Value pointer, const Transfer *transfer) {
  if (transfer->site.kind != ACCESS_LOAD || transfer->site.is_volatile)
    state_change_memory(flattener, &flattener->state);
  uint64_t place = hash_mix((uint64_t)pointer.object << 32 | pointer.bits,
                            (uint64_t)flattener->loop << 32 | transfer->site.size << 4 | transfer->type),
           key = hash_mix(place, flattener->state.memory_version);
  ValueId value = map_get_number(&flattener->host_loads, key);
  if (value) return value;
  value =
      emit_unknown(flattener, transfer->type, SCOPE_THREAD,
                   host_points_to_callers(flattener, pointer.object) ? FROM_CALLERS_MEMORY : "it is read from memory");
  if (flattener->mode != MODE_HOST || transfer->site.kind != ACCESS_LOAD) return value;
  map_put_number(flattener->arena, &flattener->host_loads, key, value);
  map_put_number(flattener->arena, &flattener->earlier_loads, value, map_get_number(&flattener->last_loads, place));
  map_put_number(flattener->arena, &flattener->last_loads, place, value);
  return value;
}

static ValueId emit_access(Flattener *flattener, uint32_t place, ValueId offset, const Transfer *transfer,
                           ValueId stored) {
  ValueId object = graph_constant(&flattener->graph, SCALAR_POINTER, place);
  if (flattener->mode != MODE_KERNEL) return access_unfollowed(flattener, (Value){offset, object}, transfer);
  Scalar type = transfer->site.kind == ACCESS_STORE ? SCALAR_VOID : bits_type(transfer->type);
  Site site = transfer->site;
  if (flattener->places.items[place].object.space == SPACE_SHARED)
    site.fences |= FENCE_SHARED;
  else if (!(site.fences & FENCE_IMAGE))
    site.fences |= FENCE_GLOBAL;
  if (!site.sync) flattener->argument = argument_of_access(flattener, object, offset);
  return emit_effect(
      flattener,
      (Instruction){.op = OP_ACCESS, .type = type, .operands = {object, offset, stored, transfer->compared.bits}},
      site);
}

static bool is_index_like(const Graph *graph, Value value) {
  Scalar type = graph_type(graph, value.bits);
  return value.object || (type != SCALAR_VOID && !scalar_is_float(type));
}

// Data that came from memory gains nothing from being followed exactly.
static bool is_worth_tracking(const Graph *graph, Value value) {
  return value.object || (is_index_like(graph, value) && !graph_at(graph, value.bits)->is_data);
}

// Unrolling the loop that the index comes from would make it a constant.
static void ask_to_unroll(Flattener *flattener, ValueId offset) {
  uint32_t loop = graph_at(&flattener->graph, offset)->loop;
  if (loop > flattener->unroll_loop) flattener->unroll_loop = loop;
}

static Value read_table(Flattener *flattener, const Contents *contents, ValueId offset, Scalar type) {
  Graph *graph = &flattener->graph;
  Value result = {0};
  for (uint32_t i = contents->count; i-- > 0;) {
    const Cell *cell = &contents->cells[i];
    if (cell->size != scalar_size(type) || !is_index_like(graph, cell->value)) return (Value){0};
    ValueId chosen = graph_binary(graph, OP_EQUAL, offset, graph_constant(graph, SCALAR_I64, cell->offset));
    result = value_select(flattener, chosen, contents_read(flattener, contents, cell->offset, type), result);
  }
  return result;
}

static Value load_at_run_time_index(Flattener *flattener, const Contents *contents, ValueId offset, Scalar type) {
  bool holds_indices = false;
  for (uint32_t i = 0; i < contents->count; i++)
    holds_indices |= is_worth_tracking(&flattener->graph, contents->cells[i].value);
  if (holds_indices && !scalar_is_float(type)) {
    ask_to_unroll(flattener, offset);
    Value entry = contents->count <= MAX_TABLE_CELLS ? read_table(flattener, contents, offset, type) : (Value){0};
    if (entry.bits) return entry;
  }
  if (contents->count > MAX_DIGEST_CELLS)
    return (Value){.bits = emit_unknown(flattener, type, SCOPE_THREAD, "it comes from a large table")};
  Instruction element = {.op = OP_APPLY,
                         .type = bits_type(type),
                         .operands = {contents_digest(flattener, contents), offset},
                         .text = "element"};
  return (Value){.bits = graph_pure(&flattener->graph, element)};
}

// Any cell may have been hit, but for those that C's aliasing rules protect: a store of a float changes no integer,
// and a store of a number changes no pointer.
static const Contents *store_at_run_time_index(Flattener *flattener, const Contents *contents, ValueId offset,
                                               const Transfer *transfer) {
  const Graph *graph = &flattener->graph;
  bool stores_index = transfer->type != SCALAR_VOID && is_worth_tracking(graph, transfer->value) &&
                      (transfer->value.object || !graph_equals(graph, transfer->value.bits, 0));
  for (uint32_t i = 0; transfer->cells && i < transfer->cells->count; i++)
    stores_index |= transfer->cells->cells[i].value.object != 0;
  if (stores_index) ask_to_unroll(flattener, offset);
  ValueId unknown =
      emit_unknown(flattener, SCALAR_VOID, SCOPE_THREAD, "it comes from an array that is written at a run-time index");
  const Contents *result = contents_new(flattener, contents->owner, &(Cell){0, UNBOUNDED_BYTES, {.bits = unknown}}, 1);
  for (const Cell *cell = contents->cells; transfer->type != SCALAR_VOID && cell < contents->cells + contents->count;
       cell++) {
    bool safe = scalar_is_float(transfer->type) ? is_index_like(graph, cell->value)
                                                : cell->value.object && !transfer->value.object;
    if (safe) result = contents_write(flattener, result, *cell);
  }
  return result;
}

// `at` is negative if it is known only at run time.
static void note_assignment(Flattener *flattener, Place *place, Value value, int64_t at, int64_t size) {
  const Variable *variable = place->variable;
  int64_t parts = variable->extents.count == 1 ? variable->extents.items[0] : !variable->extents.count;
  bool is_part = size > 0 && parts <= NAMED_PARTS && variable->size == parts * size && at >= 0 && at < variable->size;
  ValueId *first = &place->first_values[is_part ? at / size : 0];
  place->is_reassigned |= *first || !is_part || at % size || value.object || flattener->frame.library_call.file;
  *first = value.bits;
}

static Loaded access_private(Flattener *flattener, uint32_t place, ValueId offset, const Transfer *transfer) {
  const Contents *contents = place_contents(flattener, place);
  const Object *object = &flattener->places.items[place].object;
  int64_t at = 0, size = transfer->site.size, capacity = 0;
  bool fixed = graph_is_constant(&flattener->graph, offset, &at) && at >= 0 && at < UNBOUNDED_BYTES;
  bool overruns = fixed && graph_is_constant(&flattener->graph, object->size, &capacity) && at + size > capacity;
  if ((!fixed || overruns) && flattener->mode == MODE_KERNEL && flattener->places.items[place].variable->name)
    emit_access(flattener, place, offset, transfer, 0);
  if (transfer->site.kind == ACCESS_LOAD) {
    if (fixed && transfer->type == SCALAR_VOID) return (Loaded){.cells = contents_slice(flattener, contents, at, size)};
    Value value = fixed ? contents_read(flattener, contents, at, transfer->type)
                        : load_at_run_time_index(flattener, contents, offset, transfer->type);
    return (Loaded){.value =
                        overruns ? value : unset_read(flattener, place, value, transfer->type, transfer->site.span)};
  }
  unset_note_write(flattener, place, transfer->cells);
  note_assignment(flattener, &flattener->places.items[place], transfer->value, fixed ? at : -1, size);
  if (!fixed)
    contents = store_at_run_time_index(flattener, contents, offset, transfer);
  else if (transfer->cells)
    contents = contents_splice(flattener, contents, at, size, transfer->cells);
  else
    contents = contents_write(flattener, contents, (Cell){at, size, transfer->value});
  place_update(flattener, place, contents);
  return (Loaded){0};
}

// The integer that a load from an immutable table gives; 0 if that is not followed.
static ValueId table_entry(Flattener *flattener, const Variable *variable, ValueId offset, const Transfer *transfer) {
  if (!variable || !variable->table || transfer->site.kind != ACCESS_LOAD || transfer->type == SCALAR_VOID ||
      scalar_is_float(transfer->type) || graph_at(&flattener->graph, offset)->is_data)
    return 0;
  const Contents *contents = place_contents(flattener, place_of_variable(flattener, variable->table));
  int64_t at = 0;
  Value entry = {0};
  if (graph_is_constant(&flattener->graph, offset, &at)) {
    if (at >= 0 && at < variable->size) entry = contents_read(flattener, contents, at, transfer->type);
    return graph_is_constant(&flattener->graph, entry.bits, &at) ? entry.bits : 0;
  }
  if (contents->count == 1 && contents->cells[0].size >= variable->size &&
      graph_equals(&flattener->graph, contents->cells[0].value.bits, 0))
    return graph_constant(&flattener->graph, bits_type(transfer->type), 0);
  if (contents->count <= MAX_TABLE_CELLS && (int64_t)contents->count * transfer->site.size == variable->size)
    entry = read_table(flattener, contents, offset, transfer->type);
  return entry.object ? 0 : entry.bits;
}

static Loaded access_memory(Flattener *flattener, uint32_t place, ValueId offset, const Transfer *transfer) {
  if (flattener->places.items[place].uploaded && transfer->site.kind != ACCESS_LOAD) {
    if (flattener->mode == MODE_KERNEL) emit_opaque(flattener, transfer->site.span, "it changes a tensor map");
    flattener->places.items[place].uploaded = NULL;
  }
  ValueId loaded = emit_access(flattener, place, offset, transfer, stored_bits(flattener, transfer));
  ValueId known = table_entry(flattener, flattener->places.items[place].variable, offset, transfer);
  return (Loaded){.value.bits = known ? known : loaded};
}

static Loaded access_place(Flattener *flattener, uint32_t place, ValueId offset, const Transfer *transfer) {
  const Place *target = &flattener->places.items[place];
  if (target->object.kind == OBJECT_NULL || target->kind == PLACE_FUNCTION)
    // No thread lives to use the value, so none disagrees about it.
    return (Loaded){.value.bits =
                        emit_unknown(flattener, transfer->type, SCOPE_GRID, "it is read through a null pointer")};
  if (target->kind == PLACE_MEMORY) return access_memory(flattener, place, offset, transfer);
  if (transfer->site.kind != ACCESS_ATOMIC) return access_private(flattener, place, offset, transfer);
  place_forget(flattener, place_pointer(flattener, place), "an atomic changes it");
  return (Loaded){0};
}

// A pointer with several objects is one access of each, under the condition that it points there.
static Loaded access_each(Flattener *flattener, Value pointer, PlaceList places, const Transfer *transfer) {
  Graph *graph = &flattener->graph;
  Fork fork = fork_open(flattener);
  State before = flattener->state, joined = {0};
  Loaded result = {0};
  VEC_EACH (place, places) {
    ValueId here = graph_binary(graph, OP_EQUAL, pointer.object, graph_constant(graph, SCALAR_POINTER, *place));
    flattener->state = state_copy(flattener, &before);
    flattener->state.path = path_extend(flattener, before.path, here);
    if (!flattener->state.path) continue;
    Loaded loaded = access_place(flattener, *place, path_simplify(flattener, pointer.bits), transfer);
    if (transfer->type == SCALAR_VOID && loaded.value.bits)
      loaded.cells = contents_new(flattener, 0, &(Cell){0, transfer->site.size, loaded.value}, 1);
    if (transfer->type == SCALAR_VOID)
      result.cells = contents_select(flattener, here, loaded.cells, result.cells);
    else
      result.value = value_select(flattener, here, loaded.value, result.value);
    Value none = {0};
    state_join(flattener, &none, &joined, none);
    joined = flattener->state;
  }
  flattener->state = joined.path ? joined : before;
  fork_close(flattener, fork);
  return result;
}

static Loaded access_through(Flattener *flattener, Value pointer, const Transfer *transfer) {
  int64_t place = 0;
  if (!flattener->state.path || transfer->site.size == 0) return (Loaded){0};
  if (graph_equals(&flattener->graph, pointer.object, 0)) {
    flattener->follows_null = true;
    emit_opaque(flattener, transfer->site.span, "the pointer is null here");
  }
  if (graph_is_constant(&flattener->graph, pointer.object, &place))
    return access_place(flattener, (uint32_t)place, pointer.bits, transfer);
  PlaceList places = {0};
  if (place_candidates(flattener, pointer.object, &places)) return access_each(flattener, pointer, places, transfer);
  if (flattener->mode != MODE_HOST)
    emit_opaque(flattener, transfer->site.span, "the pointer may point to too many objects");
  if (transfer->site.kind != ACCESS_LOAD)
    place_forget(flattener, pointer, "it is written through a pointer with many objects");
  return (Loaded){.value.bits = access_unfollowed(flattener, pointer, transfer)};
}

static Value pointer_operand(Flattener *flattener, const Code *code, uint32_t index) {
  return value_convert(flattener, flatten_code(flattener, code->operands[index]), SCALAR_POINTER,
                       code->operands[index]);
}

void access_mbarrier(Flattener *flattener, Value pointer, Site site, ValueId first, ValueId second) {
  site.kind = site.sync == SYNC_INIT ? ACCESS_STORE : ACCESS_ATOMIC;
  site.atomic = site.sync >= SYNC_WAIT ? ATOMIC_LOAD : ATOMIC_ADD;
  site.scope = SCOPE_GRID;
  site.size = site.alignment = site.streamed = MBARRIER_BYTES;
  site.bulk = true;
  access_through(flattener, pointer, &(Transfer){site, .value.bits = first, .compared.bits = second});
}

static Transfer transfer_of(const Code *code, AccessKind kind, Scalar type, int64_t size) {
  uint32_t alignment = code->alignment ? code->alignment : type == SCALAR_VOID ? 1 : scalar_size(type);
  Site site = {.span = code->span,
               .kind = kind,
               .size = (uint32_t)size,
               .alignment = alignment,
               .bulk = code->bulk,
               .tile = code->tile,
               .by_rows = code->kind == CODE_READ,
               .is_volatile = code->is_volatile,
               .is_unfused = code->is_volatile || code->is_in_assembly,
               .route = code->route,
               .queue = code->queue,
               .fences = code->fences};
  if (queue_is_async_proxy(code->queue)) site.streamed = (uint32_t)(code->value == STREAMS_ALL ? size : code->value);
  return (Transfer){.site = site, .type = type};
}

// The last operand, or -1 after giving up on the access. A transfer in bulk may have it as its `length` instead.
static int64_t byte_count(Flattener *flattener, const Code *code, Value pointer, ValueId *length) {
  int64_t size = 0;
  ValueId bytes = flatten_number(flattener, code->operands[code->operand_count - 1], SCALAR_I64);
  if (graph_is_constant(&flattener->graph, bytes, &size) && size >= 0 && size < UNBOUNDED_BYTES) return size;
  if (length && queue_is_async_proxy(code->queue)) return *length = bytes, LEAST_BULK_BYTES;
  emit_opaque(flattener, code->span, "the number of bytes that it moves is not constant");
  if (code->kind != CODE_READ) place_forget(flattener, pointer, "a run-time number of its bytes is written");
  return -1;
}

static void copy(Flattener *flattener, const Code *code, Value to) {
  Value from = pointer_operand(flattener, code, 1);
  int64_t size = byte_count(flattener, code, to, NULL);
  if (size <= 0) return;
  Transfer load = transfer_of(code, ACCESS_LOAD, SCALAR_VOID, size),
           store = transfer_of(code, ACCESS_STORE, SCALAR_VOID, size);
  if (code->source_span.file) load.site.span = code->source_span;
  Loaded loaded = access_through(flattener, from, &load);
  store.cells = loaded.cells;
  store.value.bits = loaded.value.bits || loaded.cells
                         ? loaded.value.bits
                         : emit_unknown(flattener, SCALAR_VOID, SCOPE_THREAD, "it is never set");
  access_through(flattener, to, &store);
}

static void fill(Flattener *flattener, const Code *code, Value to) {
  ValueId byte = flatten_number(flattener, code->operands[1], SCALAR_U8);
  ValueId length = 0;
  int64_t size = byte_count(flattener, code, to, &length);
  if (size <= 0) return;
  Transfer store = transfer_of(code, ACCESS_STORE, SCALAR_VOID, size);
  store.compared.bits = length;
  store.site.has_length = length != 0;
  store.value.bits =
      graph_equals(&flattener->graph, byte, 0)
          ? graph_constant(&flattener->graph, SCALAR_VOID, 0)
          : graph_pure(&flattener->graph, (Instruction){.op = OP_APPLY, .operands = {byte}, .text = "repeat"});
  access_through(flattener, to, &store);
}

static int64_t constant_operand(Flattener *flattener, const Code *code, uint32_t index, int64_t otherwise) {
  int64_t value = 0;
  return graph_is_constant(&flattener->graph, flatten_number(flattener, code->operands[index], SCALAR_I32), &value)
             ? value
             : otherwise;
}

static Scope atomic_scope(Flattener *flattener, const Code *code) {
  int64_t scope = constant_operand(flattener, code, 4, -1);
  if (scope >= SCOPE_THREAD && scope <= SCOPE_GRID) return (Scope)scope;
  if (scope == SCOPE_CLUSTER && cluster_blocks(flattener, code->span) == 1) return SCOPE_BLOCK;
  emit_opaque(flattener, code->span,
              scope == SCOPE_CLUSTER ? "an atomic for one cluster is not modelled" : "the atomic's scope is not known");
  return SCOPE_GRID;
}

static Value atomic(Flattener *flattener, const Code *code, Value pointer) {
  Scalar type = code->type == SCALAR_VOID ? code->operands[1]->type : code->type;
  Transfer transfer = transfer_of(code, ACCESS_ATOMIC, type, scalar_size(type));
  transfer.value = value_convert(flattener, flatten_code(flattener, code->operands[1]), type, code);
  transfer.compared.bits = flatten_number(flattener, code->operands[2], type);
  transfer.site.atomic = (AtomicOp)constant_operand(flattener, code, 3, ATOMIC_EXCHANGE);
  transfer.site.scope = atomic_scope(flattener, code);
  if (code->alignment > scalar_size(type)) {
    transfer =
        (Transfer){transfer.site, .value.bits = emit_unknown(flattener, SCALAR_VOID, SCOPE_THREAD, "it is a vector")};
    transfer.site.size = code->alignment;
  }
  return access_through(flattener, pointer, &transfer).value;
}

static bool is_of_plain_variable(const Code *code) {
  const Code *address = code->operands[0];
  if (!address || address->kind != CODE_ADDRESS || address->variable->storage != STORAGE_PRIVATE ||
      address->variable->extents.count)
    return false;
  return code->kind == CODE_LOAD ? code->type != SCALAR_VOID
                                 : code->kind == CODE_STORE && code->operands[1]->type != SCALAR_VOID;
}

// Most accesses read or set a local variable by its name, and need neither a pointer nor a site.
static Value access_variable(Flattener *flattener, const Code *code) {
  flattener->steps++;
  uint32_t place = place_of_variable(flattener, code->operands[0]->variable);
  if (code->kind == CODE_LOAD)
    return unset_read(flattener, place, contents_read(flattener, place_contents(flattener, place), 0, code->type),
                      code->type, code->span);
  const Code *source = code->operands[1];
  Cell cell = {0, scalar_size(source->type),
               value_convert(flattener, flatten_code(flattener, source), source->type, source)};
  if (!flattener->state.path) return cell.value;
  if (source->op == OP_CAST) note_arithmetic(flattener, source, cell.value, code->operands[0]->variable->span);
  const Contents *contents = place_contents(flattener, place);
  note_assignment(flattener, &flattener->places.items[place], cell.value, 0, cell.size);
  unset_note_write(flattener, place, false);
  place_update(flattener, place, contents_write(flattener, contents, cell));
  return cell.value;
}

static Value access_by_pointer(Flattener *flattener, const Code *code) {
  Value pointer = pointer_operand(flattener, code, 0), result = {0};
  if (code->kind == CODE_PEEK) {
    result = read_fixed(flattener, pointer, 0, code->type);
    if (!result.bits)
      result.bits = emit_unknown(flattener, code->type, SCOPE_THREAD, "it is in memory that the host has filled");
  } else if (code->kind == CODE_COPY) {
    copy(flattener, code, pointer);
  } else if (code->kind == CODE_FILL) {
    fill(flattener, code, pointer);
  } else if (code->kind == CODE_ATOMIC) {
    result = atomic(flattener, code, pointer);
  } else if (code->kind == CODE_STORE) {
    Scalar type = code->operands[1]->type;
    Transfer store = transfer_of(code, ACCESS_STORE, type, scalar_size(type));
    result = store.value =
        value_convert(flattener, flatten_code(flattener, code->operands[1]), type, code->operands[1]);
    access_through(flattener, pointer, &store);

  } else {
    ValueId length = 0;
    int64_t size = code->kind == CODE_READ ? byte_count(flattener, code, pointer, &length) : scalar_size(code->type);
    Transfer load = transfer_of(code, ACCESS_LOAD, code->kind == CODE_READ ? SCALAR_VOID : code->type, size);
    load.compared.bits = length;
    load.site.has_length = length != 0;
    if (size > 0) result = access_through(flattener, pointer, &load).value;
  }
  return result;
}

Value flatten_access(Flattener *flattener, const Code *code) {
  Value result = is_of_plain_variable(code) ? access_variable(flattener, code) : access_by_pointer(flattener, code);
  // A store has no value of its own, but a probe at a declaration asks for the one that it sets.
  if (code->kind == CODE_STORE && flattener->shape && probe_hits(flattener->shape->probe, PROBE_VALUE, code->span))
    emit_mark(flattener, code, result);
  return code->type == SCALAR_VOID ? (Value){0} : value_convert(flattener, result, code->type, code);
}
