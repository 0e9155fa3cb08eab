// The rows are sparse, so each keeps the set of its variables, and only those cells are ever touched.
#include "analysis/ir/range.h"
#include "analysis/solver/linear.h"

#include <string.h>

// Rows with larger numbers are dropped, which only loses knowledge.
#define LARGEST_CELL ((int64_t)1 << 60)

enum { DIRECTION_BITS = 11 };

typedef struct {
  int64_t *cells;
  uint64_t hash;          // linear, so that opposite rows have opposite hashes
  ColumnSet above, below; // the variables with a positive coefficient, and with a negative one
  bool is_equality;
} Constraint;

typedef struct {
  LinearSystem *system;
  Constraint rows[MAX_ROWS];
  uint32_t count, equalities;
  uint16_t directions[1 << DIRECTION_BITS]; // how many rows have each, which spares most searches for a parallel one
  int64_t *spare[MAX_ROWS];                 // the cells of rows that are gone
  uint32_t spare_count, fresh_row;
  bool is_exact; // nothing has been dropped or relaxed
  bool is_empty;
  uint64_t steps;
} Elimination;

static uint32_t first_of(ColumnSet set) {
  return (uint64_t)set ? (uint32_t)__builtin_ctzll((uint64_t)set)
                       : 64 + (uint32_t)__builtin_ctzll((uint64_t)(set >> 64));
}
static ColumnSet variables(const Constraint *row) { return row->above | row->below; }
static int64_t cell(const Constraint *row, uint32_t column) {
  return variables(row) & only(column) ? row->cells[column] : 0;
}

// Equal for parallel rows and for opposite ones.
static uint32_t direction_of(const Constraint *row) {
  return (uint32_t)(row->hash * row->hash >> (64 - DIRECTION_BITS));
}

static Constraint take_row(Elimination *elimination, uint32_t index) {
  Constraint row = elimination->rows[index];
  elimination->directions[direction_of(&row)]--;
  elimination->equalities -= row.is_equality;
  elimination->rows[index] = elimination->rows[--elimination->count];
  return row;
}

static void release(Elimination *elimination, int64_t *cells) {
  elimination->spare[elimination->spare_count++] = cells;
}

static uint64_t weight_of(uint32_t column) { return 0x9e3779b97f4a7c15U * (column * column + 1) >> 7 | 1; }

// Brings a row to lowest terms. False if it has no variable, or no integer solution.
static bool reduce(Elimination *elimination, Constraint *row, ColumnSet candidates) {
  int64_t divisor = 0, *cells = row->cells;
  uint64_t hash = 0, signs[2][2] = {0};
  for (uint32_t half = 0; half < 2; half++) {
    for (uint64_t rest = (uint64_t)(candidates >> 64 * half); rest; rest &= rest - 1) {
      uint32_t column = 64 * half + (uint32_t)__builtin_ctzll(rest);
      int64_t value = cells[column];
      signs[0][half] |= value > 0 ? rest & -rest : 0;
      signs[1][half] |= value < 0 ? rest & -rest : 0;
      hash += (uint64_t)value * weight_of(column);
      elimination->steps += value ? 4 : 0;
      if (divisor != 1)
        divisor = !divisor || magnitude(value) == 1 ? magnitude(value) : greatest_divisor(value, divisor);
    }
  }
  ColumnSet above = (ColumnSet)signs[0][1] << 64 | signs[0][0], below = (ColumnSet)signs[1][1] << 64 | signs[1][0];
  if (!divisor || (row->is_equality && divisor > 1 && cells[0] % divisor)) {
    elimination->is_empty |= row->is_equality ? cells[0] != 0 : cells[0] < 0;
    return false;
  }
  row->above = above;
  row->below = below;
  row->hash = divisor == 1 ? hash : 0;
  if (divisor == 1) return true;
  cells[0] = floor_divide(cells[0], divisor);
  for (ColumnSet rest = above | below; rest; rest &= rest - 1)
    row->hash += (uint64_t)(cells[first_of(rest)] /= divisor) * weight_of(first_of(rest));
  return true;
}

static bool is_multiple(const Constraint *a, const Constraint *b, int sign) {
  if (a->hash != b->hash * (uint64_t)sign || variables(a) != variables(b) || b->is_equality) return false;
  for (ColumnSet rest = variables(a); rest; rest &= rest - 1) {
    if (a->cells[first_of(rest)] != sign * b->cells[first_of(rest)]) return false;
  }
  return true;
}

// Of two parallel inequalities the tighter stays; two opposite ones may contradict each other, or make an equality.
static void add(Elimination *elimination, int64_t *cells, bool is_equality, ColumnSet candidates) {
  Constraint *row = &elimination->rows[elimination->count];
  row->cells = cells;
  row->is_equality = is_equality;
  bool is_new = reduce(elimination, row, candidates);
  bool is_compared = is_new && !is_equality && elimination->directions[direction_of(row)];
  for (Constraint *other = elimination->rows; is_compared && other < row; other++) {
    if (other->hash != row->hash && other->hash != -row->hash) continue;
    if (is_multiple(row, other, 1)) {
      other->cells[0] = lesser(other->cells[0], cells[0]);
      is_new = false;
    } else if (is_multiple(row, other, -1) && cells[0] + other->cells[0] <= 0) {
      elimination->is_empty |= cells[0] + other->cells[0] < 0;
      other->is_equality = true;
      elimination->equalities++;
      is_new = false;
    }
  }
  elimination->steps += elimination->count / 4;
  if (!is_new) {
    release(elimination, cells);
    return;
  }
  elimination->count++;
  elimination->directions[direction_of(row)]++;
  elimination->equalities += is_equality;
}

static bool fits(Elimination *elimination, __int128 value) {
  bool is_small = value <= LARGEST_CELL && value >= -LARGEST_CELL;
  elimination->is_exact &= is_small;
  return is_small;
}

// Adds a*first + b*second.
static void add_combination(Elimination *elimination, int64_t a, const Constraint *first, int64_t b,
                            const Constraint *second) {
  if (!elimination->spare_count && elimination->fresh_row == MAX_ROWS) {
    elimination->is_exact = false;
    return;
  }
  int64_t *cells = elimination->spare_count ? elimination->spare[--elimination->spare_count]
                                            : linear_row(elimination->system, elimination->fresh_row++);
  ColumnSet candidates = variables(first) | variables(second);
  for (ColumnSet rest = candidates | 1; rest; rest &= rest - 1) {
    uint32_t column = first_of(rest);
    __int128 value = (__int128)a * (column ? cell(first, column) : first->cells[0]) +
                     (__int128)b * (column ? cell(second, column) : second->cells[0]);
    if (!fits(elimination, value)) {
      release(elimination, cells);
      return;
    }
    cells[column] = (int64_t)value;
  }
  add(elimination, cells, first->is_equality, candidates);
}

// Takes out the rows that hold one of the variables, and returns how many.
static uint32_t take_rows_with(Elimination *elimination, ColumnSet columns, Constraint *taken) {
  uint32_t count = 0;
  elimination->steps += elimination->count;
  for (uint32_t index = elimination->count; index-- > 0;) {
    if (variables(&elimination->rows[index]) & columns) taken[count++] = take_row(elimination, index);
  }
  return count;
}

// Replaces x[pivot] by x[pivot] - sum(times[c] * x[c]), which keeps the integer solutions, and leaves the equality
// with the remainders of its coefficients, as a step of Euclid's algorithm.
static void shear(Elimination *elimination, const Constraint *equality, uint32_t pivot, Constraint *taken) {
  int64_t times[MAX_COLUMNS];
  ColumnSet others = variables(equality) & ~only(pivot);
  for (ColumnSet rest = others; rest; rest &= rest - 1)
    times[first_of(rest)] = equality->cells[first_of(rest)] / equality->cells[pivot];
  for (uint32_t count = take_rows_with(elimination, only(pivot), taken); count-- > 0;) {
    Constraint row = taken[count];
    bool is_small = true;
    for (ColumnSet rest = others; rest && is_small; rest &= rest - 1) {
      __int128 value = cell(&row, first_of(rest)) - (__int128)times[first_of(rest)] * row.cells[pivot];
      is_small = fits(elimination, value);
      row.cells[first_of(rest)] = (int64_t)value;
    }
    if (is_small)
      add(elimination, row.cells, row.is_equality, variables(&row) | others);
    else
      release(elimination, row.cells);
  }
}

static void eliminate_equality(Elimination *elimination, uint32_t index, Constraint *taken) {
  Constraint equality = elimination->rows[index];
  uint32_t pivot = first_of(variables(&equality));
  for (ColumnSet rest = variables(&equality); rest; rest &= rest - 1) {
    if (magnitude(equality.cells[first_of(rest)]) < magnitude(equality.cells[pivot])) pivot = first_of(rest);
  }
  if (magnitude(equality.cells[pivot]) != 1) {
    shear(elimination, &equality, pivot, taken);
    return;
  }
  take_row(elimination, index);
  for (uint32_t count = take_rows_with(elimination, only(pivot), taken); count-- > 0;) {
    add_combination(elimination, 1, &taken[count], -taken[count].cells[pivot] * equality.cells[pivot], &equality);
    release(elimination, taken[count].cells);
  }
  release(elimination, equality.cells);
}

// The variable whose elimination loses nothing, if there is one, and makes the fewest rows.
static uint32_t choose_column(Elimination *elimination, ColumnSet columns) {
  uint16_t counts[2][MAX_COLUMNS] = {0};
  ColumnSet wide[2] = {0};
  for (const Constraint *row = elimination->rows; row < elimination->rows + elimination->count; row++) {
    for (ColumnSet rest = variables(row); rest; rest &= rest - 1, elimination->steps++) {
      int64_t value = row->cells[first_of(rest)];
      counts[value > 0][first_of(rest)]++;
      if (magnitude(value) > 1) wide[value > 0] |= only(first_of(rest));
    }
  }
  uint32_t best = 0;
  for (int64_t least = INT64_MAX; columns; columns &= columns - 1) {
    uint32_t column = first_of(columns);
    int64_t uppers = counts[0][column], lowers = counts[1][column];
    int64_t cost =
        uppers * lowers - uppers - lowers + (wide[0] & wide[1] & only(column) ? (int64_t)MAX_ROWS * MAX_ROWS : 0);
    best = cost < least ? column : best;
    least = lesser(cost, least);
  }
  elimination->is_exact &= !(wide[0] & wide[1] & only(best));
  return best;
}

static void eliminate_inequalities(Elimination *elimination, Constraint *taken) {
  ColumnSet above = 0, below = 0;
  for (const Constraint *row = elimination->rows; row < elimination->rows + elimination->count; row++) {
    above |= row->above;
    below |= row->below;
  }
  // A variable that is bounded on one side only can always be chosen so that its rows hold.
  uint32_t column = above == below ? choose_column(elimination, above) : 0,
           count = take_rows_with(elimination, column ? only(column) : above ^ below, taken);
  for (const Constraint *lower = taken; column && lower < taken + count; lower++) {
    for (const Constraint *upper = taken; lower->cells[column] > 0 && upper < taken + count; upper++) {
      if (upper->cells[column] < 0)
        add_combination(elimination, -upper->cells[column], lower, lower->cells[column], upper);
    }
  }
  while (count) release(elimination, taken[--count].cells);
}

LinearAnswer linear_eliminate(LinearSystem *system, uint64_t *steps) {
  Elimination elimination;
  Constraint taken[MAX_ROWS];
  elimination.system = system;
  elimination.count = elimination.equalities = elimination.spare_count = 0;
  memset(elimination.directions, 0, sizeof elimination.directions);
  elimination.steps = 0;
  elimination.fresh_row = system->rows;
  elimination.is_exact = true;
  elimination.is_empty = false;
  for (uint32_t index = 0; index < system->rows; index++) {
    int64_t *cells = linear_row(system, index);
    bool is_small = true;
    for (ColumnSet rest = system->variables[index] | 1; rest; rest &= rest - 1)
      is_small &= fits(&elimination, cells[first_of(rest)]);
    if (is_small) add(&elimination, cells, system->is_equality[index], system->variables[index]);
  }
  while (elimination.count && !elimination.is_empty) {
    uint32_t equality = 0;
    while (elimination.equalities && !elimination.rows[equality].is_equality) equality++;
    if (elimination.equalities)
      eliminate_equality(&elimination, equality, taken);
    else
      eliminate_inequalities(&elimination, taken);
  }
  *steps += elimination.steps + (uint64_t)system->rows * system->columns / 2;
  return elimination.is_empty ? LINEAR_EMPTY : elimination.is_exact ? LINEAR_SOLVABLE : LINEAR_UNDECIDED;
}
