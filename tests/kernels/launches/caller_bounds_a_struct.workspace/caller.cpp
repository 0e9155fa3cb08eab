#include "params.h"

void begin(int *counters, int ranks) {
  if (ranks > 0 && ranks <= 64) reset(Params{counters, ranks});
}
