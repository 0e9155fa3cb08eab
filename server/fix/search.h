// search.h: the search for layouts without bank conflicts. All the arrays of a file try a layout in the same analysis,
// so the time does not grow with their number squared. Private to fix/.
#pragma once
#include "server/fix/array.h"

typedef struct {
  const char *action;
  EditList edits;
  const char *refusal;
  double cost_before, cost;       // per request, summed over the accesses
  double main_before, main_after; // of the access that gains most, as its hover gives them
  int64_t added_bytes;
  bool clears; // no conflict is left on the array
} Candidate;

typedef struct {
  SharedArray array;
  Candidate padding, swizzle;
  Candidate next; // what it tries next; without edits, it sits the trial out
} Search;

typedef VEC(Search *) SearchList;

// These go by the fast facts. The least padding that clears the conflicts, or else the least of those that cost least.
void search_paddings(const Original *base, SearchList searches);
// The first swizzle that clears them; failing that, for a flat array, the first padding of its index that does.
void search_swizzles(const Original *base, SearchList searches);
// Of all their next candidates together.
EditList searches_edits(Arena *arena, SearchList searches);
