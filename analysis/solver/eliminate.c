#include "analysis/solver/linear.h"
#include "analysis/terms/range.h"

#include <string.h>

// Rows with larger numbers are dropped, which only loses knowledge. Two such numbers multiply without overflow in 128
// bits.
#define LARGEST_CELL ((int64_t)1 << 60)

typedef struct {
  LinearSystem *system;
  bool is_exact; // nothing has been dropped or relaxed
  uint64_t hashes[MAX_ROWS];
  uint32_t tidy_rows; // the first rows, which are in lowest terms and differ from each other
} Elimination;

static void move_row(Elimination *elimination, uint32_t to, uint32_t from) {
  LinearSystem *system = elimination->system;
  if (to == from) return;
  memcpy(linear_row(system, to), linear_row(system, from), system->columns * sizeof(int64_t));
  system->is_equality[to] = system->is_equality[from];
  elimination->hashes[to] = elimination->hashes[from];
}

// target = a*first + b*second. On overflow the target becomes a row that says nothing.
static void combine(Elimination *elimination, int64_t *target, int64_t a, const int64_t *first, int64_t b,
                    const int64_t *second) {
  uint32_t columns = elimination->system->columns;
  for (uint32_t column = 0; column < columns; column++) {
    __int128 cell = (__int128)a * first[column] + (__int128)b * second[column];
    target[column] = (int64_t)cell;
    if (cell <= LARGEST_CELL && cell >= -LARGEST_CELL) continue;
    memset(target, 0, columns * sizeof *target);
    elimination->is_exact = false;
    return;
  }
}

typedef enum { ROW_KEPT, ROW_REDUNDANT, ROW_FALSE } RowState;

static RowState reduce_row(Elimination *elimination, uint32_t index) {
  LinearSystem *system = elimination->system;
  int64_t *row = linear_row(system, index), divisor = 0;
  for (uint32_t column = 1; column < system->columns && divisor != 1; column++)
    divisor = row[column] ? greatest_divisor(divisor, row[column]) : divisor;
  if (!divisor) return row[0] == 0 || (row[0] > 0 && !system->is_equality[index]) ? ROW_REDUNDANT : ROW_FALSE;
  if (divisor > 1) {
    if (system->is_equality[index] && row[0] % divisor) return ROW_FALSE;
    for (uint32_t column = 0; column < system->columns; column++) row[column] = floor_divide(row[column], divisor);
  }
  // The hash is linear, so that opposite rows have opposite hashes.
  uint64_t hash = 0;
  for (uint32_t column = 1; column < system->columns; column++)
    hash = (hash + (uint64_t)row[column]) * 0x9e3779b97f4a7c15U;
  elimination->hashes[index] = hash;
  return ROW_KEPT;
}

static bool is_multiple(const LinearSystem *system, const int64_t *a, const int64_t *b, int sign) {
  for (uint32_t column = 1; column < system->columns; column++) {
    if (a[column] != sign * b[column]) return false;
  }
  return true;
}

// Of two parallel inequalities the tighter stays; two opposite ones may contradict each other, or make an equality.
static RowState compare_with_earlier(Elimination *elimination, uint32_t index, uint32_t earlier_count) {
  LinearSystem *system = elimination->system;
  const int64_t *row = linear_row(system, index);
  uint64_t hash = elimination->hashes[index];
  uint32_t parallel = UINT32_MAX, opposite = UINT32_MAX;
  for (uint32_t other = 0; other < earlier_count && !system->is_equality[index]; other++) {
    if (system->is_equality[other]) continue;
    if (elimination->hashes[other] == hash && is_multiple(system, row, linear_row(system, other), 1))
      parallel = other;
    else if (elimination->hashes[other] == -hash && is_multiple(system, row, linear_row(system, other), -1))
      opposite = other;
  }
  int64_t room = opposite == UINT32_MAX ? 1 : row[0] + linear_row(system, opposite)[0];
  if (room < 0) return ROW_FALSE;
  if (room == 0) system->is_equality[opposite] = true;
  if (parallel != UINT32_MAX) linear_row(system, parallel)[0] = lesser(row[0], linear_row(system, parallel)[0]);
  return room == 0 || parallel != UINT32_MAX ? ROW_REDUNDANT : ROW_KEPT;
}

// False on a contradiction.
static bool tidy(Elimination *elimination) {
  LinearSystem *system = elimination->system;
  uint32_t kept = elimination->tidy_rows;
  for (uint32_t index = kept; index < system->rows; index++) {
    RowState state = reduce_row(elimination, index);
    if (state == ROW_KEPT) state = compare_with_earlier(elimination, index, kept);
    if (state == ROW_FALSE) return false;
    if (state == ROW_KEPT) move_row(elimination, kept++, index);
  }
  system->rows = elimination->tidy_rows = kept;
  return true;
}

// Replaces x[pivot] by x[pivot] - times*x[column], which changes no integer solution's existence.
static void shear(Elimination *elimination, uint32_t column, uint32_t pivot, int64_t times) {
  LinearSystem *system = elimination->system;
  for (uint32_t index = 0; index < system->rows; index++) {
    int64_t *row = linear_row(system, index);
    __int128 cell = row[column] - (__int128)times * row[pivot];
    row[column] = (int64_t)cell;
    if (cell <= LARGEST_CELL && cell >= -LARGEST_CELL) continue;
    memset(row, 0, system->columns * sizeof *row);
    elimination->is_exact = false;
  }
}

// Euclid's algorithm on the columns brings a coefficient down to 1, and that variable is then substituted away.
static void eliminate_equality(Elimination *elimination, uint32_t index) {
  LinearSystem *system = elimination->system;
  int64_t *row = linear_row(system, index);
  uint32_t pivot = 0;
  for (uint32_t column = 1; column < system->columns; column++) {
    if (row[column] && (!pivot || magnitude(row[column]) < magnitude(row[pivot]))) pivot = column;
  }
  elimination->tidy_rows = 0;
  if (magnitude(row[pivot]) != 1) {
    for (uint32_t column = 1; column < system->columns; column++) {
      if (column != pivot && row[pivot] && row[column] / row[pivot])
        shear(elimination, column, pivot, row[column] / row[pivot]);
    }
    return;
  }
  for (uint32_t other = 0; other < system->rows; other++) {
    int64_t *target = linear_row(system, other);
    if (other != index && target[pivot]) combine(elimination, target, 1, target, -target[pivot] * row[pivot], row);
  }
  move_row(elimination, index, --system->rows);
}

// The variable whose elimination loses nothing, if there is one, and makes the fewest rows.
static uint32_t choose_column(Elimination *elimination) {
  LinearSystem *system = elimination->system;
  uint32_t counts[2][MAX_COLUMNS] = {0}, best = 0;
  bool is_wide[2][MAX_COLUMNS] = {0};
  for (uint32_t index = 0; index < system->rows; index++) {
    const int64_t *row = linear_row(system, index);
    for (uint32_t column = 1; column < system->columns; column++) {
      if (!row[column]) continue;
      counts[row[column] > 0][column]++;
      is_wide[row[column] > 0][column] |= magnitude(row[column]) > 1;
    }
  }
  int64_t least = INT64_MAX;
  for (uint32_t column = 1; column < system->columns; column++) {
    int64_t uppers = counts[0][column], lowers = counts[1][column];
    int64_t cost = uppers * lowers - uppers - lowers +
                   (is_wide[0][column] && is_wide[1][column] ? (int64_t)MAX_ROWS * MAX_ROWS : 0);
    if (uppers + lowers == 0 || cost >= least) continue;
    least = cost;
    best = column;
  }
  elimination->is_exact &= !(is_wide[0][best] && is_wide[1][best]);
  return best;
}

static void eliminate_column(Elimination *elimination, uint32_t column) {
  LinearSystem *system = elimination->system;
  uint32_t old_rows = system->rows, kept = 0;
  for (uint32_t lower = 0; lower < old_rows; lower++) {
    const int64_t *below = linear_row(system, lower);
    for (uint32_t upper = 0; below[column] > 0 && upper < old_rows; upper++) {
      const int64_t *above = linear_row(system, upper);
      if (above[column] >= 0) continue;
      elimination->is_exact &= system->rows < MAX_ROWS;
      if (system->rows == MAX_ROWS) break;
      system->is_equality[system->rows] = false;
      combine(elimination, linear_row(system, system->rows++), -above[column], below, below[column], above);
    }
  }
  for (uint32_t index = 0; index < system->rows; index++) {
    if (!linear_row(system, index)[column]) move_row(elimination, kept++, index);
    if (index + 1 == old_rows) elimination->tidy_rows = kept;
  }
  system->rows = kept;
}

LinearAnswer linear_eliminate(LinearSystem *system, uint64_t *steps) {
  Elimination elimination;
  elimination.system = system;
  elimination.is_exact = true;
  elimination.tidy_rows = 0;
  for (uint32_t index = 0; index < system->rows; index++)
    combine(&elimination, linear_row(system, index), 1, linear_row(system, index), 0, linear_row(system, index));
  while (tidy(&elimination)) {
    if (!system->rows) return elimination.is_exact ? LINEAR_SOLVABLE : LINEAR_UNDECIDED;
    *steps += (uint64_t)system->rows * (system->columns + system->rows / 8);
    uint32_t equality = 0;
    while (equality < system->rows && !system->is_equality[equality]) equality++;
    if (equality < system->rows)
      eliminate_equality(&elimination, equality);
    else
      eliminate_column(&elimination, choose_column(&elimination));
  }
  return LINEAR_EMPTY;
}
