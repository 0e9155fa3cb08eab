// format.h: the ways in which results are printed. In each, the user's text stays text.
#pragma once
#include "server/check/check.h"

#include <stdio.h>

typedef struct {
  FILE *stream;
  Arena *arena;
  const Results *results;
  const char *folder; // files are named from here
  bool facts;         // every access, not just the findings
  bool colour;
  bool notes, details; // in the text format, which otherwise counts the notes and gives the facts as a table
} Printer;

typedef struct {
  const char *name;
  void (*print)(const Printer *printer);
  bool shows_facts;  // it can be used with --facts
  bool needs_facts;  // it shows accesses even under --check
  bool for_terminal; // the closing summary may follow it on the same stream
} Format;

// In order, the default first; NULL past the last.
const Format *format_at(uint32_t index);

void print_text(const Printer *printer);
void print_concise(const Printer *printer);
void print_statistics(const Printer *printer);
void print_ir(const Printer *printer);
void print_json(const Printer *printer);
void print_sarif(const Printer *printer);
void print_github(const Printer *printer);
void print_gitlab(const Printer *printer);
void print_html(const Printer *printer);

const char *printer_path(const Printer *printer, Span span);
// The message with its related places, a line each, for formats that have no fields for those.
const char *printer_full_message(const Printer *printer, const Finding *finding);
