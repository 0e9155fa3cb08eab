#include "analysis/ir/sync.h"

const char *sync_name(Sync sync) {
  static const char *const names[] = {
      "none",       "fence",          "proxy_fence",  "previous_grid", "commit", "drain",  "unknown", "named_arrive",
      "named_wait", "cluster_arrive", "cluster_wait", "init",          "arrive", "signal", "wait",    "poll"};
  _Static_assert(sizeof names / sizeof *names == SYNC_POLL + 1, "one name per operation");
  return names[sync];
}
