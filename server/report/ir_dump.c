// What --dump-ir prints.
#include "server/base/utf8.h"
#include "server/report/describe.h"
#include "server/report/format.h"

void print_ir(const Printer *printer) {
  VEC_EACH (kernel, printer->results->kernels) {
    const char *place = describe_place(printer->arena, (*kernel)->span, printer->folder);
    // Names come from the user's files, and must not drive the terminal.
    for (char *rest = arena_printf(printer->arena, "; %s\n%s", place, (*kernel)->ir); rest;) {
      const char *line = strsep(&rest, "\n");
      fprintf(printer->stream, "%s\n", utf8_printable(printer->arena, line, strlen(line)));
    }
  }
}
