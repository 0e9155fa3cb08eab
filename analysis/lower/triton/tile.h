// tile.h: the values of a Triton kernel. A tile is never taken apart. It is a node that says how any one element is
// computed from its coordinates, and becomes Code only where an access needs it, once the layouts are known:
//   x_ptr + rows[:, None] * n    at (i, j)    is    x_ptr + 4 * (row(i) * n)
// A scalar is a tile of rank 0, and is computed where it stands.
#pragma once
#include "analysis/ir/tile.h"
#include "analysis/lower/python/value.h"

enum {
  VALUE_TILE = VALUE_FOREIGN_DATA,
  VALUE_BLOCK_POINTER, // items: the base, then a size, a stride and an offset for each axis; keys: the block's sizes
  VALUE_DESCRIPTOR,    // the same; on the host the base is a tensor
  VALUE_LAUNCHER = VALUE_FOREIGN_OBJECT,
  VALUE_DECORATOR,
};

enum { PART_SIZE, PART_STRIDE, PART_OFFSET, BLOCK_PARTS };

// No fact is followed past the second.
enum { MAX_RANK = 6, ANY_DIVISOR = 1 << 30 };

typedef struct KernelArgument KernelArgument;

// A VALUE_TYPE. Floats narrower than 32 bits are computed as SCALAR_F32.
typedef struct DataType {
  const char *name;
  Scalar scalar;
  uint32_t size;
  const struct DataType *pointee;
  bool is_guessed;
  KernelArgument *guessed_for; // the pointer whose elements it stands for, or NULL
} DataType;

typedef struct {
  uint32_t rank;
  int64_t sizes[MAX_RANK]; // where nothing is guessed, a negative one names a length that is not known (lengths.c)
} TileShape;

// What Triton's compiler knows along one axis, all in powers of two. The axis splits into runs of `contiguity` values
// that rise by 1, the first of which `divisibility` divides, and into runs of `constancy` equal values.
typedef struct {
  int64_t contiguity, divisibility, constancy;
} AxisFacts;

typedef enum {
  TILE_SCALAR,   // `code`, with the facts that it was given
  TILE_ARGUMENT, // likewise
  TILE_RANGE,    // from `start` on
  TILE_OPERATE,  // `op` [operands of its own shape]; `name` names an OP_APPLY
  TILE_OFFSET,   // [pointer, elements]
  TILE_VIEW,     // [tile], whose axis i runs along `axes[i]`: a broadcast, a new axis or a transpose
  TILE_RESHAPE,  // [tile]
  TILE_LOADED,   // [pointer, mask, other]; the last two may be NULL
  TILE_DATA,     // [any tiles]: the result of `name`, of which only `digest` is known
  TILE_REDUCED,  // the same, where axis i of [tile] runs along `axes[i]`, or is combined if that is MAX_RANK
  TILE_CARRIED,  // [first]: a variable that a loop sets to `next`, inside the loop or after it
} TileKind;

typedef struct Tile {
  TileKind kind;
  const DataType *type;
  TileShape shape;
  struct Tile *operands[3], *next;
  Op op;
  const char *name;
  int64_t start;
  uint8_t axes[MAX_RANK];
  KernelArgument *argument;
  Span span; // of a load, of a cast that the user wrote, or of the factor of a product that could be widened

  const Code *code;   // of every element, if they are all the same
  const Code *digest; // a value that depends on every scalar that the tile does; NULL if there is none
  const Code *shift;  // of a carried tile that only moves as a whole: how far it has. Of a load: the memory's version
  uint64_t hash;      // equal for tiles that are computed alike from the same scalars

  AxisFacts facts[MAX_RANK], hints[MAX_RANK]; // a scalar has one axis here; a hint of 0 is none
  bool has_facts;
  bool is_constexpr;     // the compiler knows it, and we do not
  bool is_positional;    // it comes from more than arguments, which may be Python's numbers in the kernel
  bool is_shared;        // threads other than the first need it
  bool may_change;       // a load of memory that the kernel writes
  bool may_be_undefined; // it comes from a masked load without `other`
  uint32_t depth, visit;
} Tile;

typedef VEC(Tile *) TileList;

// A length that is not known counts as 2.
static inline int64_t tile_elements(TileShape shape) {
  int64_t count = 1;
  for (uint32_t axis = 0; axis < shape.rank; axis++) count *= shape.sizes[axis] < 0 ? 2 : shape.sizes[axis];
  return count;
}

static inline bool tile_shape_is_known(TileShape shape) {
  for (uint32_t axis = 0; axis < shape.rank; axis++) {
    if (shape.sizes[axis] < 0) return false;
  }
  return true;
}

static inline bool tile_shapes_equal(TileShape a, TileShape b) {
  return a.rank == b.rank && memcmp(a.sizes, b.sizes, a.rank * sizeof *a.sizes) == 0;
}

static inline bool tile_is_pointer(const Tile *tile) { return tile->type->pointee != NULL; }
static inline bool tile_is_float(const Tile *tile) { return scalar_is_float(tile->type->scalar); }

static inline bool tile_is_integer(const Tile *tile, int64_t *value) {
  *value = tile->code ? tile->code->value : 0;
  return tile->code && tile->code->kind == CODE_CONSTANT && !tile_is_float(tile);
}

static inline Value tile_value(Tile *tile) { return tile ? (Value){.kind = VALUE_TILE, .foreign = tile} : PY_ABSENT; }
