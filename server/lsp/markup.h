// markup.h: writes a hover as Markdown, or as plain text for an editor that has none. The user's text stays text.
#pragma once
#include "grammar/base/text.h"
#include "server/base/json.h"

typedef struct {
  Text text;
  bool markdown;
} Markup;

void markup_text(Markup *markup, const char *text);
// As markup_text, but what stands between backticks is code.
void markup_prose(Markup *markup, const char *text);
void markup_bold(Markup *markup, const char *text);
void markup_code(Markup *markup, const char *text);
void markup_line(Markup *markup);
void markup_paragraph(Markup *markup);
// A link to a command of the editor, which gets the argument. It deletes that.
void markup_command(Markup *markup, const char *label, const char *command, cJSON *argument);
// These two are paragraphs of their own. No line may start with the user's text, and the description is our own.
void markup_block(Markup *markup, const char *lines);
void markup_image(Markup *markup, const char *description, const char *svg);
cJSON *markup_json(const Markup *markup);
