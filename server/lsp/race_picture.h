// race_picture.h: a race drawn as two columns, one for each thread, with time running down.
#pragma once
#include "server/lsp/hover_text.h"

// For a font of fixed width.
const char *race_text_picture(const Hover *hover, const Timeline *timeline);
// Its colours suit light and dark backgrounds alike.
const char *race_svg(const Hover *hover, const Timeline *timeline);
