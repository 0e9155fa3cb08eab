// CuTe's layouts, tensors and tiled copies for a hover. All that is static about them is in their types.
#include <inttypes.h>
#include <stdio.h>

#include "analysis/lower/build/steps.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/library.h"

enum { ROWS = 8, COLUMNS = 16, BANKS = 32, BANK_BYTES = 4, MAX_TEXT = 2000, MAX_TILE = 1 << 14 };

static bool is_class(const Type *type, const char *name, uint32_t least_arguments) {
  const Record *record = type ? type->record : NULL;
  return record && record->template && record->arguments.count >= least_arguments && strcmp(record->name, name) == 0 &&
         is_vendored(record->outer->source->scope);
}

static const Type *part(const Type *type, uint32_t index) { return type->record->arguments.items[index]->type; }

static int64_t number(const Type *type, uint32_t index) {
  const Code *code = type->record->arguments.items[index]->code;
  return code && code->kind == CODE_CONSTANT ? code->value : 0;
}

static void print(Text *text, const Type *type);

static void print_parts(Text *text, const Type *type, const char *separator) {
  for (uint32_t i = 0; i < type->record->arguments.count; i++) {
    text_add(text, i ? separator : "");
    print(text, part(type, i));
  }
}

static void print_pointer(Text *text, const Type *type) {
  if (is_class(type, "swizzle_ptr", 2)) {
    print_parts(text, type, "_");
    return;
  }
  const Type *raw = type->record && type->record->arguments.count ? part(type, 0) : type;
  text_add(text, type->record ? type->record->name : "ptr");
  if (raw && raw->kind == TYPE_POINTER) text_printf(text, "[%" PRId64 "b]", 8 * type_size(raw->element));
}

// As cute::print does, with `?` for what is only known at run time.
static void print(Text *text, const Type *type) {
  if (!type || text->length > MAX_TEXT || type_is_arithmetic(type)) {
    text_add(text, "?");
  } else if (is_class(type, "C", 1)) {
    text_printf(text, "_%" PRId64, number(type, 0));
  } else if (is_class(type, "tuple", 0) || is_class(type, "ArithmeticTuple", 0)) {
    text_add(text, "(");
    print_parts(text, type, ",");
    text_add(text, ")");
  } else if (is_class(type, "Layout", 2)) {
    print_parts(text, type, ":");
  } else if (is_class(type, "ComposedLayout", 3) || is_class(type, "Tensor", 2)) {
    print_parts(text, type, " o ");
  } else if (is_class(type, "Swizzle", 3)) {
    text_printf(text, "Sw<%" PRId64 ",%" PRId64 ",%" PRId64 ">", number(type, 0), number(type, 1), number(type, 2));
  } else if (is_class(type, "ScaledBasis", 1)) {
    print(text, part(type, 0));
    for (uint32_t i = type->record->arguments.count; i-- > 1;) text_printf(text, "@%" PRId64, number(type, i));
  } else if (is_class(type, "ViewEngine", 1)) {
    print(text, part(type, 0));
  } else if (is_class(type, "ArrayEngine", 1)) {
    text_printf(text, "ptr[%" PRId64 "b]", 8 * type_size(part(type, 0)));
  } else {
    print_pointer(text, type);
  }
}

// The number of coordinates of a static shape; 0 for any other.
static int64_t size_of(const Type *shape) {
  if (is_class(shape, "Layout", 2)) shape = part(shape, 0);
  if (!is_class(shape, "tuple", 0))
    return is_class(shape, "C", 1) && number(shape, 0) <= MAX_TILE ? number(shape, 0) : 0;
  int64_t size = 1;
  for (uint32_t i = 0; i < shape->record->arguments.count && size > 0 && size <= MAX_TILE; i++)
    size *= size_of(part(shape, i));
  return size > 0 && size <= MAX_TILE ? size : 0;
}

// Takes the mode's digits off `index`, the leftmost first, and adds their offset. False unless the strides are static.
static bool add_offset(const Type *shape, const Type *stride, int64_t *index, int64_t *offset) {
  if (!is_class(shape, "tuple", 0)) {
    if (!is_class(stride, "C", 1) || number(stride, 0) < 0 || number(stride, 0) > INT32_MAX) return false;
    *offset += *index % size_of(shape) * number(stride, 0);
    *index /= size_of(shape);
    return true;
  }
  bool is_static = is_class(stride, "tuple", shape->record->arguments.count);
  for (uint32_t i = 0; is_static && i < shape->record->arguments.count; i++)
    is_static = add_offset(part(shape, i), part(stride, i), index, offset);
  return is_static;
}

static int64_t swizzled(const Type *swizzle, int64_t offset) {
  if (!is_class(swizzle, "Swizzle", 3)) return offset;
  int64_t bits = number(swizzle, 0), base = number(swizzle, 1), shift = number(swizzle, 2);
  if (bits < 0 || base < 0 || shift < 0 || bits + base + shift > 32) return offset;
  return offset ^ (offset >> shift & ((INT64_C(1) << bits) - 1) << base);
}

typedef struct {
  int64_t cells[ROWS][COLUMNS];
  int64_t rows, columns;
  const char *legend;
} Grid;

// The first two modes of a layout, as offsets; or as banks, if `engine` points into shared memory.
static Grid grid_of_layout(const Type *layout, const Type *engine) {
  const Type *of_elements = is_class(layout, "ComposedLayout", 3) ? part(layout, 0) : NULL;
  if (of_elements && !(is_class(part(layout, 1), "C", 1) && !number(part(layout, 1), 0))) return (Grid){0};
  if (of_elements) layout = part(layout, 2);
  const Type *pointer = is_class(engine, "ViewEngine", 1) ? part(engine, 0) : NULL;
  const Type *of_bytes = is_class(pointer, "swizzle_ptr", 2) ? part(pointer, 0) : NULL;
  if (of_bytes) pointer = part(pointer, 1);
  bool is_shared = is_class(pointer, "smem_ptr", 1) && part(pointer, 0)->kind == TYPE_POINTER;
  if (!is_class(layout, "Layout", 2) || !is_class(part(layout, 0), "tuple", 2) ||
      !is_class(part(layout, 1), "tuple", 2))
    return (Grid){0};
  const Type *shape = part(layout, 0), *stride = part(layout, 1);
  Grid grid = {.rows = size_of(part(shape, 0)),
               .columns = size_of(part(shape, 1)),
               .legend =
                   is_shared ? "The bank of each element, counted from the first's" : "The offset of each element"};
  for (int64_t at = 0; grid.rows && grid.columns && at < (int64_t)ROWS * COLUMNS; at++) {
    int64_t row = at / COLUMNS, column = at % COLUMNS, offset = 0;
    if (!add_offset(part(shape, 0), part(stride, 0), &(int64_t){row}, &offset) ||
        !add_offset(part(shape, 1), part(stride, 1), &(int64_t){column}, &offset))
      return (Grid){0};
    offset = swizzled(of_elements, offset);
    grid.cells[row][column] =
        is_shared ? swizzled(of_bytes, offset * type_size(part(pointer, 0)->element)) / BANK_BYTES % BANKS : offset;
  }
  return grid;
}

// Its layout takes a thread and one of its values to an element of the tile, counted down the columns.
static Grid grid_of_copy(const Type *layout, const Type *tile) {
  if (!is_class(layout, "Layout", 2) || !is_class(part(layout, 0), "tuple", 2) || !is_class(tile, "tuple", 2))
    return (Grid){0};
  Grid grid = {.rows = size_of(part(tile, 0)),
               .columns = size_of(part(tile, 1)),
               .legend = "The thread that moves each element"};
  int64_t threads = size_of(part(part(layout, 0), 0));
  for (int64_t index = size_of(layout); grid.rows && index-- > 0;) {
    int64_t element = 0;
    if (!add_offset(part(layout, 0), part(layout, 1), &(int64_t){index}, &element)) return (Grid){0};
    if (element % grid.rows < ROWS && element / grid.rows < COLUMNS)
      grid.cells[element % grid.rows][element / grid.rows] = index % threads;
  }
  return size_of(layout) ? grid : (Grid){0};
}

static void print_grid(Text *text, const Grid *grid) {
  if (!grid->rows || !grid->columns) return;
  int64_t rows = grid->rows < ROWS ? grid->rows : ROWS, columns = grid->columns < COLUMNS ? grid->columns : COLUMNS;
  int width = 1;
  for (int64_t at = 0; at < rows * columns; at++) {
    int digits = snprintf(NULL, 0, "%" PRId64, grid->cells[at / columns][at % columns]);
    width = digits > width ? digits : width;
  }
  text_printf(text, "\n%s, in %" PRId64 " by %" PRId64 " of %" PRId64 " by %" PRId64 ":", grid->legend, rows, columns,
              grid->rows, grid->columns);
  for (int64_t at = 0; at < rows * columns; at++)
    text_printf(text, "%s%*" PRId64, at % columns ? " " : "\n", width, grid->cells[at / columns][at % columns]);
}

static const char *describe(Arena *arena, const Type *type) {
  Text text = {.arena = arena};
  Grid grid = {0};
  if (is_class(type, "ThrCopy", 1)) type = part(type, 0);
  if (is_class(type, "TiledCopy", 3)) {
    text_add(&text, "TiledCopy\n  Tiler_MN:       ");
    print(&text, part(type, 2));
    text_add(&text, "\n  TiledLayout_TV: ");
    print(&text, part(type, 1));
    grid = grid_of_copy(part(type, 1), part(type, 2));
  } else if (is_class(type, "Tensor", 2) || is_class(type, "Layout", 2) || is_class(type, "ComposedLayout", 3)) {
    print(&text, type);
    grid = is_class(type, "Tensor", 2) ? grid_of_layout(part(type, 1), part(type, 0)) : grid_of_layout(type, NULL);
  }
  print_grid(&text, &grid);
  return text.bytes;
}

const Code *probed_layout(Env *env, const Type *type, Span span) {
  const char *text = probe_hits(env->lowerer->options->probe, PROBE_VALUE, span) ? describe(env->arena, type) : NULL;
  if (!text) return step_nothing(env->arena);
  Code *mark = step_at(span, CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_I32, code_integer(env->arena, SCALAR_I32, 0)));
  mark->text = text;
  return mark;
}
