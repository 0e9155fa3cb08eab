// uv.h: libuv's header, without the macros of windows.h that have our names.
#pragma once
#include_next <uv.h>

#undef SEVERITY_ERROR
