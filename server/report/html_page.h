// html_page.h: what the parts of the HTML report share. Users' text goes through `put` or `put_prose`, and stays text.
#pragma once
#include "server/report/format.h"

// Our markup, then the user's text.
void put(const Printer *printer, const char *markup, const char *text);
void put_bytes(const Printer *printer, const char *text, size_t length);
// As put, with what stands between backticks as code.
void put_prose(const Printer *printer, const char *markup, const char *text);
// The id of the span's line.
const char *line_id(const Printer *printer, Span span);
// "src/t.cu:24", as a link to that line.
void put_link(const Printer *printer, Span span);
// A finding's severity and rule.
void put_labels(const Printer *printer, const Finding *finding);

// Every line that the page links to, in its file, with the facts and the findings beside it.
void put_sources(const Printer *printer);
