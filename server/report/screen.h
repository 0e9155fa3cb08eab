// screen.h: the pieces of the formats that people read in a terminal. All text goes through `say`, so that none can
// move the cursor or start a line.
#pragma once
#include "server/report/format.h"

extern const char plain[], bold[], faint[], blue[];
extern const char *const severity_styles[];

__attribute__((format(printf, 3, 4))) void say(const Printer *printer, const char *style, const char *format, ...);
void end_line(const Printer *printer);
// The part of the mark's first line that is worth showing.
Span visible_part(Span mark);
// The width of the column of line numbers.
int gutter_for(Span span);
void print_source_line(const Printer *printer, Span mark, int gutter);
// It does not end the line.
void print_underline(const Printer *printer, Span mark, int gutter, const char *style, char sign);
void print_detail(const Printer *printer, int gutter, const char *label, const char *text);
