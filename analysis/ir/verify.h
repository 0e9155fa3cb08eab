// verify.h: checks what code.h and graph.h promise of each form of the IR. Each returns the first promise that is
// broken, or NULL. Builds with assertions, as all test builds are, check every function body and flattened kernel.
#pragma once
#include "analysis/ir/code.h"
#include "analysis/ir/kernel.h"

const char *function_verify(const Function *function);
const char *kernel_verify(const Kernel *kernel);

// Aborts with the broken promise, if there is one.
void verify_or_abort(const char *name, const char *broken);

#ifdef NDEBUG
#define ASSERT_VERIFIED(name, broken) ((void)0)
#else
#define ASSERT_VERIFIED(name, broken) verify_or_abort((name), (broken))
#endif
