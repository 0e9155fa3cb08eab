// edits.h: the edits that write a `lanewise:` comment into a document, and edits as an editor takes them.
#pragma once
#include "server/fix/edit.h"
#include "server/lsp/methods.h"

// Above the template head, the attributes or the decorators of the kernel with this name. Empty if none would be read.
EditList comment_above_kernel(Arena *arena, Span name, const char *command);
Edit comment_rewrite(Arena *arena, Span comment, const char *command);
// With its line, if nothing else is there.
Edit comment_removal(Span comment);
// The edits are to the call's document.
cJSON *workspace_edit_json(const Call *call, EditList edits);
