// print.h: both forms of the IR as text, for `--dump-ir`. The text is for reading, and no program should parse it.
#pragma once
#include "analysis/ir/code.h"
#include "analysis/ir/kernel.h"
#include "grammar/base/text.h"

// The function, and after it each that it names and whose body has been lowered. It lowers nothing.
void function_print(Text *text, const Function *function);
void kernel_print(Text *text, const Kernel *kernel);

const char *scalar_name(Scalar type);
// "4", "0.5" or "true".
void constant_print(Text *text, Scalar type, int64_t value);
