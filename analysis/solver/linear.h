// linear.h: whether linear constraints have a solution in the integers.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { MAX_COLUMNS = 128, MAX_ROWS = 512 };

typedef unsigned __int128 ColumnSet;
static inline ColumnSet only(uint32_t column) { return (ColumnSet)1 << column; }

// Each row says that the sum of its coefficients times the variables, plus its constant, is 0 or is at least 0.
typedef struct {
  uint32_t columns, rows; // column 0 holds the constants
  bool is_equality[MAX_ROWS];
  ColumnSet variables[MAX_ROWS];         // the other cells of a row, its constant aside, stand for 0 and are never read
  int64_t cells[MAX_ROWS * MAX_COLUMNS]; // row by row, `columns` wide
} LinearSystem;

static inline int64_t *linear_row(LinearSystem *system, uint32_t row) {
  return &system->cells[(uint64_t)row * system->columns];
}

typedef enum { LINEAR_EMPTY, LINEAR_SOLVABLE, LINEAR_UNDECIDED } LinearAnswer;

// By Fourier-Motzkin elimination with integer tightening, which takes microseconds and decides nearly all that kernels
// ask. It uses the system up, and adds its work to `steps`.
LinearAnswer linear_eliminate(LinearSystem *system, uint64_t *steps);
// By isl, which is complete but takes milliseconds; undecided past a quota of operations.
LinearAnswer linear_decide(LinearSystem *system);
