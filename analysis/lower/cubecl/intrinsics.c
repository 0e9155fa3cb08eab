// The functions that the prelude is built on. It calls them with two underscores before these names.
#include "analysis/lower/cubecl/expander.h"

enum { MOST_RANK = 8 };

// A call of one, with its arguments read.
typedef struct {
  const Value *const *given;
  const Type *type; // the first type argument
  Span span;
  int variant; // from its row of the table
} Use;

static int64_t constant_of(const Value *value) {
  int64_t number = 0;
  return cube_constant(value, &number) ? number : -1;
}

static const Code *active_lanes(Expander *expander) {
  return cube_hold(expander, step_operate(expander->arena, OP_ACTIVE_MASK, SCALAR_U64, 0, NULL));
}

static const Value *position(Expander *expander, Use use) {
  const Code *axis = use.given ? cube_code(expander, use.given[0], &cube_u32) : NULL;
  return cube_number(expander, &cube_u32,
                     step_operate(expander->arena, (Op)use.variant, SCALAR_U32, axis != NULL, &axis));
}

// (fence flags)
static const Value *synchronise(Expander *expander, Use use) {
  cube_add(expander,
           step_barrier(expander->arena, (Span){0}, (Scope)use.variant, (uint32_t)constant_of(use.given[0]), NULL));
  return &cube_nothing;
}

// (value): another of its type, on which the threads of the scope agree.
static const Value *combined(Expander *expander, Use use) {
  const Type *type = cube_is_number(use.given[0]->type) ? use.given[0]->type : &cube_u32;
  return cube_number(expander, type,
                     code_unknown(expander->arena, cube_code_type(type), (Scope)use.variant,
                                  "it is computed from the values of other units"));
}

static const Value *shuffle(Expander *expander, Use use) {
  Arena *arena = expander->arena;
  const Type *type =
      use.given[0]->kind == VALUE_NUMBER && !use.given[0]->type->is_literal ? use.given[0]->type : &cube_u32;
  const Code *width = code_cast(arena, SCALAR_I32, step_operate(arena, OP_WARP_SIZE, SCALAR_U32, 0, NULL));
  return cube_number(expander, type,
                     STEP_OPERATE(arena, (Op)use.variant, cube_code_type(type), active_lanes(expander),
                                  cube_code(expander, use.given[0], type), cube_code(expander, use.given[1], &cube_i32),
                                  width));
}

static const Value *ballot(Expander *expander, Use use) {
  const Code *votes = STEP_OPERATE(expander->arena, OP_BALLOT, SCALAR_U64, active_lanes(expander),
                                   cube_code(expander, use.given[0], &cube_bool));
  return use.variant ? cube_number(expander, &cube_u32, step_first_lane(expander->arena, votes))
                     : cube_number(expander, &cube_u64, votes);
}

// ::<T>(length, alignment)
static const Value *allocate(Expander *expander, Use use) {
  const Value *memory = cube_allocate(expander, (Storage)use.variant, use.type, use.given[0], use.span);
  int64_t alignment = constant_of(use.given[1]);
  if (memory->buffer && alignment > memory->buffer->variable->alignment && alignment <= 1024 &&
      !(alignment & (alignment - 1)))
    memory->buffer->variable->alignment = (uint32_t)alignment;
  return memory;
}

static const Value *table(Expander *expander, Use use) { return cube_table(expander, use.given[0], use.type); }

// ::<T>(lanes): the type of a vector of T.
static const Value *lined(Expander *expander, Use use) {
  int64_t lanes = 0;
  const Type *count =
      cube_want_constant(expander, use.given[1], &lanes) ? cube_count(expander, lanes) : &cube_unknown_type;
  return cube_allocate(expander, (Storage)use.variant, cube_vector(expander, use.type, count), use.given[0], use.span);
}

static const Value *length(Expander *expander, Use use) {
  if (use.given[0]->kind == VALUE_MEMORY) return cube_number(expander, &cube_u32, use.given[0]->length);
  return cube_integer(expander, &cube_u32, use.given[0]->kind == VALUE_RECORD ? use.given[0]->parts.count : 1);
}

// ::<T>(memory, lanes): the same bytes with another element. An unknown scalar or a count of 0 stays as it is.
static const Value *reinterpret(Expander *expander, Use use) {
  const Type *from = cube_argument_type(use.given[0]->type, 0),
             *to = cube_size(cube_scalar_of(use.type)) > 0 ? use.type : from;
  int64_t lanes = constant_of(use.given[1]);
  if (lanes) to = cube_vector(expander, to, cube_count(expander, lanes));
  if (!cube_size(to) || !cube_size(from))
    return cube_fail(expander, use.span, "the size of the new element is not known");
  if (cube_size(to) == cube_size(from) && cube_lanes(to) == cube_lanes(from) && to == from) return use.given[0];
  cube_note_guesses(expander, from, true);
  cube_note_guesses(expander, to, true);
  Value memory = *use.given[0];
  memory.type = cube_library_type(expander, "Array", to);
  memory.buffer = arena_copy(expander->arena, &(Buffer){.name = memory.buffer->name}, 1, sizeof(Buffer));
  const Value *size = cube_binary(expander, "*", cube_number(expander, &cube_u32, memory.length),
                                  cube_integer(expander, &cube_u32, cube_size(from)));
  memory.length = cube_code(
      expander, cube_binary(expander, "/", size, cube_integer(expander, &cube_u32, cube_size(to))), &cube_u32);
  return cube_value(expander, memory);
}

enum { BULK_READ, BULK_WRITE, BULK_PENDING_READ };

// (memory, offset, count), both in scalars: an access that the library cuts into requests as it likes.
static const Value *bulk(Expander *expander, Use use) {
  Arena *arena = expander->arena;
  const Type *element = cube_argument_type(use.given[0]->type, 0);
  const Code *size = code_integer(arena, SCALAR_I64, cube_scalar_of(element)->size);
  const Code *offset = code_binary(arena, OP_MULTIPLY, SCALAR_I64,
                                   code_cast(arena, SCALAR_I64, cube_code(expander, use.given[1], &cube_u32)), size);
  const Code *count = code_binary(arena, OP_MULTIPLY, SCALAR_I64,
                                  code_cast(arena, SCALAR_I64, cube_code(expander, use.given[2], &cube_u32)), size);
  const Code *address = code_offset(arena, use.given[0]->code, offset);
  Code *access = step_untracked(arena, address, count, use.variant == BULK_WRITE ? "it is part of a matrix" : NULL);
  if (use.variant == BULK_READ) access->fences = FENCE_COLLECTIVE;
  if (use.variant == BULK_PENDING_READ) access->route = ROUTE_CACHED;
  access->bulk = true;
  cube_note_guesses(expander, element, false);
  cube_add(expander, access);
  return &cube_nothing;
}

// Unless the launch gives it, a tensor has as many axes as the kernel names, and two at least.
static int64_t rank_of(Expander *expander, const Buffer *buffer, int64_t at_least) {
  if (buffer->strides.count) return buffer->strides.count;
  uint64_t inference_key = crate_key(buffer, "rank");
  int64_t rank = map_get_number(&expander->inferred, inference_key);
  if (at_least <= rank) return rank;
  map_put_number(expander->arena, &expander->inferred, inference_key, (uint32_t)at_least);
  expander->has_learned = true;
  return at_least;
}

static void guess_rank(Expander *expander, const Buffer *buffer, int64_t rank) {
  if (!buffer->strides.count)
    function_assume(expander->arena, expander->function, ASSUMES_GUESS,
                    arena_printf(expander->arena, "%s has %d axes, and stride 1 along the last (no launch says)",
                                 buffer->name, (int)rank));
}

static const Value *rank(Expander *expander, Use use) {
  if (!use.given[0]->buffer->name) return cube_fail(expander, use.span, "the tensor is one of several");
  int64_t count = rank_of(expander, use.given[0]->buffer, 3);
  guess_rank(expander, use.given[0]->buffer, count);
  return cube_integer(expander, &cube_u32, count);
}

// (tensor, axis)
static const Value *extent(Expander *expander, Use use) {
  bool is_stride = use.variant;
  const Buffer *buffer = use.given[0]->buffer;
  ValueList known = is_stride ? buffer->strides : buffer->shape;
  if (!buffer->name) return cube_fail(expander, use.span, "the tensor is one of several");
  if (known.count) return cube_element(expander, cube_list(expander, known), use.given[1]);
  const char *name = arena_printf(expander->arena, "%s.%s", buffer->name, is_stride ? "stride" : "shape");
  int64_t axis = 0;
  if (!cube_want_constant(expander, use.given[1], &axis))
    return cube_pure(expander, name, &cube_u32, VALUES(expander, use.given[1]));
  if (axis < 0 || axis >= MOST_RANK)
    return cube_fail(expander, use.span, "a tensor has at most %d axes here", MOST_RANK);
  int64_t count = rank_of(expander, buffer, axis < 1 ? 2 : axis + 1);
  if (!is_stride || axis != count - 1) {
    name = arena_printf(expander->arena, "%s(%u)", name, (unsigned)axis);
    return cube_number(expander, &cube_u32, step_symbol(expander->arena, SYMBOL_SIZE, SCALAR_U32, name));
  }
  guess_rank(expander, buffer, count);
  return cube_integer(expander, &cube_u32, 1);
}

// (memory, or anything else for a layout alone)
static const Value *guess_contiguous(Expander *expander, Use use) {
  const char *name = use.given[0]->buffer ? use.given[0]->buffer->name : NULL;
  function_assume(
      expander->arena, expander->function, ASSUMES_GUESS,
      arena_printf(expander->arena, "%s is contiguous (the launch chooses)", name ? name : "a linear layout"));
  return &cube_nothing;
}

// (memory, memory): the two hold one type.
static const Value *share_element(Expander *expander, Use use) {
  for (int i = 0; i < 2 && use.given[1]->buffer; i++) {
    if (!use.given[i]->buffer->inference_key)
      cube_learn_element(expander, use.given[!i], cube_argument_type(use.given[i]->type, 0));
  }
  return &cube_nothing;
}

static const Value *new_cell(Expander *expander, Use use) {
  return cube_reference(expander, cube_mutable(expander, use.given[0], NULL));
}

// (a count of bytes, or the bytes): memory that the host allocates.
static const Value *new_handle(Expander *expander, Use use) {
  const Code *size =
      use.given[0]->kind == VALUE_MEMORY ? use.given[0]->length : cube_code(expander, use.given[0], &cube_u32);
  return cube_value(
      expander, (Value){.kind = VALUE_MEMORY,
                        .type = cube_library_type(expander, "Handle", NULL),
                        .length = size,
                        .buffer = ARENA_NEW(expander->arena, Buffer),
                        .code = cube_hold(expander, CODE_NEW(expander->arena, CODE_ALLOCATE, SCALAR_POINTER, size))});
}

static const Value *anything(Expander *expander, Use use) {
  (void)use;
  return cube_unknown(expander, NULL);
}

static const Value *is_constant(Expander *expander, Use use) {
  return cube_integer(expander, &cube_bool, constant_of(use.given[0]) >= 0);
}

// ("reason")
static const Value *refuse(Expander *expander, Use use) {
  const char *quoted = use.given[0]->name;
  return cube_fail(expander, use.span, "%.*s", (int)strlen(quoted) - 2, quoted + 1);
}

const Value *cube_intrinsic(Expander *expander, const Call *call) {
  static const struct {
    const char *name;
    const Value *(*run)(Expander *expander, Use use);
    int variant;
    bool takes_memory;
  } intrinsics[] = {{"unit_pos", position, OP_THREAD_ID, false},
                    {"cube_pos", position, OP_BLOCK_ID, false},
                    {"cube_dim", position, OP_BLOCK_SIZE, false},
                    {"cube_count", position, OP_GRID_SIZE, false},
                    {"plane_dim", position, OP_WARP_SIZE, false},
                    {"lane", position, OP_LANE_ID, false},
                    {"sync_cube", synchronise, SCOPE_BLOCK, false},
                    {"sync_plane", synchronise, SCOPE_WARP, false},
                    {"of_unit", combined, SCOPE_THREAD, false},
                    {"of_plane", combined, SCOPE_WARP, false},
                    {"of_cube", combined, SCOPE_BLOCK, false},
                    {"shuffle", shuffle, OP_SHUFFLE_INDEX, false},
                    {"shuffle_up", shuffle, OP_SHUFFLE_UP, false},
                    {"shuffle_down", shuffle, OP_SHUFFLE_DOWN, false},
                    {"shuffle_xor", shuffle, OP_SHUFFLE_XOR, false},
                    {"ballot", ballot, false, false},
                    {"first_lane", ballot, true, false},
                    {"shared", allocate, STORAGE_SHARED, false},
                    {"local", allocate, STORAGE_PRIVATE, false},
                    {"shared_lines", lined, STORAGE_SHARED, false},
                    {"local_lines", lined, STORAGE_PRIVATE, false},
                    {"table", table, 0, false},
                    {"length", length, 0, false},
                    {"reinterpret", reinterpret, 0, true},
                    {"read", bulk, BULK_READ, true},
                    {"pending_read", bulk, BULK_PENDING_READ, true},
                    {"write", bulk, BULK_WRITE, true},
                    {"rank", rank, 0, true},
                    {"shape", extent, false, true},
                    {"stride", extent, true, true},
                    {"guess_contiguous", guess_contiguous, 0, false},
                    {"share_element", share_element, 0, true},
                    {"cell", new_cell, 0, false},
                    {"handle", new_handle, 0, false},
                    {"anything", anything, 0, false},
                    {"is_constant", is_constant, 0, false},
                    {"refuse", refuse, 0, false}};
  ValueList given = {0};
  VEC_EACH (argument, call->arguments) VEC_PUSH(expander->arena, given, cube_get(expander, *argument));
  const __typeof__(*intrinsics) *row = ROW_NAMED(intrinsics, call->name + 2);
  if (!row) return NULL;
  if (row->takes_memory && (expander->hosts || !given.count || given.items[0]->kind != VALUE_MEMORY))
    return cube_fail_on(expander, call->phrase, given);
  const Type *type = call->types.count ? call->types.items[0]->type : &cube_unknown_type;
  return row->run(expander, (Use){given.items, type, call->phrase->span, row->variant});
}
