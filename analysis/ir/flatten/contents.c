// The bytes of private objects, as SSA values.
#include "analysis/ir/flatten/flattener.h"

static Contents *allocate(Flattener *flattener, uint32_t owner, uint32_t capacity) {
  flattener->steps += capacity / 16;
  Contents *contents = arena_take(flattener->arena, 1, sizeof *contents + capacity * sizeof(Cell));
  *contents = (Contents){.owner = owner};
  return contents;
}

const Contents *contents_new(Flattener *flattener, uint32_t owner, const Cell *cells, uint32_t count) {
  Contents *contents = allocate(flattener, owner, count);
  for (uint32_t i = 0; i < count; i++) contents->cells[contents->count++] = cells[i];
  return contents;
}

static int64_t cell_end(const Cell *cell) { return cell->offset + cell->size; }

// The index of the first cell that ends after `offset`.
static uint32_t first_after(const Contents *contents, int64_t offset) {
  uint32_t low = 0, high = contents->count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (cell_end(&contents->cells[middle]) <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The part of a cell that lies between two offsets.
static Cell cell_clip(Flattener *flattener, Cell cell, int64_t begin, int64_t end) {
  if (begin <= cell.offset && end >= cell_end(&cell)) return cell;
  if (begin < cell.offset) begin = cell.offset;
  if (end > cell_end(&cell)) end = cell_end(&cell);
  ValueId part =
      graph_extract(&flattener->graph, SCALAR_VOID, value_number(flattener, cell.value), begin - cell.offset);
  return (Cell){begin, end - begin, {.bits = part}};
}

// Puts a scalar together from the cells that cover it, lowest byte first.
static ValueId assemble(Flattener *flattener, const Contents *slice, Scalar type) {
  Graph *graph = &flattener->graph;
  Scalar whole = scalar_integer(scalar_size(type), false);
  ValueId bits = graph_constant(graph, whole, 0);
  for (const Cell *cell = slice->cells; cell < slice->cells + slice->count; cell++) {
    uint32_t width = (cell->size & (cell->size - 1)) ? 1 : (uint32_t)cell->size;
    for (int64_t at = 0; at < cell->size; at += width) {
      ValueId part = graph_extract(graph, scalar_integer(width, false), value_number(flattener, cell->value), at);
      ValueId shift = graph_constant(graph, SCALAR_U32, (cell->offset + at) * 8);
      bits =
          graph_binary(graph, OP_OR, bits, graph_binary(graph, OP_SHIFT_LEFT, graph_cast(graph, whole, part), shift));
    }
  }
  return graph_unary(graph, OP_BITCAST, type, bits);
}

Value contents_read(Flattener *flattener, const Contents *contents, int64_t offset, Scalar type) {
  int64_t size = scalar_size(type);
  uint32_t index = first_after(contents, offset);
  if (index == contents->count || contents->cells[index].offset >= offset + size) return (Value){0};
  const Cell *cell = &contents->cells[index];
  type = bits_type(type);
  if (cell->offset > offset || cell_end(cell) < offset + size)
    return (Value){.bits = assemble(flattener, contents_slice(flattener, contents, offset, size), type)};
  Value value = {path_simplify(flattener, cell->value.bits), path_simplify(flattener, cell->value.object)};
  if (value.object && cell->size == size && !scalar_is_float(type))
    return (Value){graph_cast(&flattener->graph, type, value.bits), value.object};
  return (Value){.bits = graph_extract(&flattener->graph, type, value_number(flattener, value), offset - cell->offset)};
}

const Contents *contents_slice(Flattener *flattener, const Contents *contents, int64_t offset, int64_t size) {
  uint32_t first = first_after(contents, offset), end = first;
  while (end < contents->count && contents->cells[end].offset < offset + size) end++;
  Contents *slice = allocate(flattener, 0, end - first);
  for (uint32_t i = first; i < end; i++) {
    Cell cell = cell_clip(flattener, contents->cells[i], offset, offset + size);
    cell.offset -= offset;
    slice->cells[slice->count++] = cell;
  }
  return slice;
}

static const Contents *replace(Flattener *flattener, const Contents *contents, int64_t begin, int64_t end,
                               const Cell *cells, uint32_t count, int64_t shift) {
  Contents *result = allocate(flattener, contents->owner, contents->count + count + 1);
  for (uint32_t i = 0; i < contents->count && contents->cells[i].offset < begin; i++)
    result->cells[result->count++] = cell_clip(flattener, contents->cells[i], INT64_MIN, begin);
  for (uint32_t i = 0; i < count; i++)
    result->cells[result->count++] = (Cell){cells[i].offset + shift, cells[i].size, cells[i].value};
  for (uint32_t i = first_after(contents, end); i < contents->count; i++)
    result->cells[result->count++] = cell_clip(flattener, contents->cells[i], end, INT64_MAX);
  return result;
}

const Contents *contents_splice(Flattener *flattener, const Contents *contents, int64_t offset, int64_t size,
                                const Contents *slice) {
  return size > 0 ? replace(flattener, contents, offset, offset + size, slice->cells, slice->count, offset) : contents;
}

const Contents *contents_write(Flattener *flattener, const Contents *contents, Cell cell) {
  return cell.size > 0 ? replace(flattener, contents, cell.offset, cell_end(&cell), &cell, 1, 0) : contents;
}

// Walks one side of a select, a range at a time.
typedef struct {
  const Cell *next, *end;
} Cursor;

// The first offset after `at` where this side changes.
static int64_t next_boundary(Cursor *cursor, int64_t at) {
  while (cursor->next < cursor->end && cell_end(cursor->next) <= at) cursor->next++;
  if (cursor->next == cursor->end) return INT64_MAX;
  return cursor->next->offset > at ? cursor->next->offset : cell_end(cursor->next);
}

static Value value_between(Flattener *flattener, const Cursor *cursor, int64_t begin, int64_t end) {
  if (cursor->next == cursor->end || cursor->next->offset > begin) return (Value){0};
  return cell_clip(flattener, *cursor->next, begin, end).value;
}

const Contents *contents_select(Flattener *flattener, ValueId condition, const Contents *if_true,
                                const Contents *if_false) {
  // A slot that each side filled with a variable of its own is dead after the join.
  if (!if_true || !if_false || if_true->owner != if_false->owner) return if_false ? if_false : if_true;
  Graph *graph = &flattener->graph;
  Contents *result = allocate(flattener, if_true->owner, 2 * (if_true->count + if_false->count));
  Cursor left = {if_true->cells, if_true->cells + if_true->count},
         right = {if_false->cells, if_false->cells + if_false->count};
  for (int64_t begin = INT64_MIN;;) {
    int64_t left_end = next_boundary(&left, begin), right_end = next_boundary(&right, begin);
    int64_t end = left_end < right_end ? left_end : right_end;
    if (end == INT64_MAX) return result;
    Value a = value_between(flattener, &left, begin, end), b = value_between(flattener, &right, begin, end);
    if (a.bits && b.bits) {
      Scalar type = graph_type(graph, graph_type(graph, a.bits) == SCALAR_VOID ? b.bits : a.bits);
      a.bits = graph_extract(graph, type, a.bits, 0);
      b.bits = graph_extract(graph, type, b.bits, 0);
    }
    if (a.bits || b.bits)
      result->cells[result->count++] = (Cell){begin, end - begin, value_select(flattener, condition, a, b)};
    begin = end;
  }
}

ValueId contents_digest(Flattener *flattener, const Contents *contents) {
  if (contents->count == 1 && contents->cells[0].offset == 0) return value_number(flattener, contents->cells[0].value);
  ValueId digest = 0;
  for (const Cell *cell = contents->cells; cell < contents->cells + contents->count; cell++) {
    ValueId part = value_number(flattener, cell->value);
    digest =
        graph_pure(&flattener->graph,
                   (Instruction){.op = OP_APPLY, .operands = {part, digest}, .value = cell->offset, .text = "pack"});
  }
  return digest ? digest : emit_unknown(flattener, SCALAR_VOID, SCOPE_THREAD, "it is never set");
}
