// narrow_parts.h: the 32-bit values that an address is made of, read off its instructions.
#pragma once
#include "analysis/model/model.h"

typedef struct {
  ValueId value;
  int64_t bytes;         // that the address moves for each step of it
  const Term *condition; // under which it goes into the address
} NarrowPart;

typedef struct {
  VEC(NarrowPart) parts; // but for those that a run-time pitch scales in 64 bits, which only number rows
  bool has_wide_product; // so its author chose which terms to widen
} NarrowParts;

NarrowParts narrow_parts(Model *model, const Access *access);
// The products that a value is the sum of, through any casts.
ValueList summed_products(Model *model, ValueId value);
bool is_widened_by_choice(const Kernel *kernel, ValueId value);
// Whether the code itself makes this a 64-bit product of two run-time values.
bool is_wide_by_choice(const Kernel *kernel, ValueId product);
