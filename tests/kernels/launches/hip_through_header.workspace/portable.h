#ifdef USE_ROCM
#include "amd.h"
#endif
