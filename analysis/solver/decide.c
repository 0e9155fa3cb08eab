#include "analysis/solver/linear.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

enum { MAX_OPERATIONS = 4000 };

// isl takes a `long`, which has 32 bits on Windows.
static isl_val *value_of(isl_ctx *context, int64_t number) {
  uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
  isl_val *value = isl_val_int_from_chunks(context, 1, sizeof size, &size);
  return number < 0 ? isl_val_neg(value) : value;
}

static isl_mat *matrix_of(isl_ctx *context, LinearSystem *system, bool equalities) {
  uint32_t count = 0;
  for (uint32_t index = 0; index < system->rows; index++) count += system->is_equality[index] == equalities;
  isl_mat *matrix = isl_mat_alloc(context, count, system->columns);
  for (uint32_t index = 0, filled = 0; index < system->rows; filled += system->is_equality[index++] == equalities) {
    for (uint32_t column = 0; system->is_equality[index] == equalities && column < system->columns; column++) {
      int64_t cell = (system->variables[index] | 1) & only(column) ? linear_row(system, index)[column] : 0;
      matrix = cell == (int)cell ? isl_mat_set_element_si(matrix, (int)filled, (int)column, (int)cell)
                                 : isl_mat_set_element_val(matrix, (int)filled, (int)column, value_of(context, cell));
    }
  }
  return matrix;
}

LinearAnswer linear_decide(LinearSystem *system) {
  isl_ctx *context = isl_ctx_alloc();
  if (!context) return LINEAR_UNDECIDED;
  isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
  isl_basic_set *set = isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(context, 0, system->columns - 1), matrix_of(context, system, true),
      matrix_of(context, system, false), isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
  isl_ctx_reset_operations(context);
  isl_ctx_set_max_operations(context, MAX_OPERATIONS);
  isl_bool is_empty = isl_basic_set_is_empty(set);
  isl_basic_set_free(set);
  isl_ctx_free(context);
  return is_empty == isl_bool_true ? LINEAR_EMPTY : is_empty == isl_bool_false ? LINEAR_SOLVABLE : LINEAR_UNDECIDED;
}
