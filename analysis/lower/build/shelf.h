// shelf.h: what the headers at the start of a C++ file cost to read, kept for the next file that starts alike, and for
// the same file after an edit. It holds the latest few.
// Threads: any number at once.
#pragma once

typedef struct Shelf Shelf;
Shelf *shelf_create(void);
void shelf_clear(Shelf *shelf);
void shelf_destroy(Shelf *shelf);

// What one run has taken from a shelf, which may be NULL. No other run gets those entries until they are returned.
typedef struct {
  Shelf *shelf;
  struct Shelved *latest;
} Loans;

// Ends the use of the run's programs, whose arena must still be there.
void loans_return(Loans *loans);
