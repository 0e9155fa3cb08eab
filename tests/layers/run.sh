#!/usr/bin/env bash
# Fails if the includes of the project's folders form a cycle. An include counts between the two folders at which the
# paths part, so a/x/f.c including a/y/z/g.h makes a/x depend on a/y. A folder's own files are one level with it.
set -euo pipefail
cd "$(dirname "$0")/../.."
grep -rE --include='*.[ch]' --exclude-dir={node_modules,generated,kernels} '^#include "[a-z]+/' analysis grammar server |
  awk -F ':#include "' '{
    from_depth = split($1, from, "/") - 1
    to_depth = split($2, to, "/") - 1
    common = ""
    for (i = 1; i <= from_depth && i <= to_depth && from[i] == to[i]; i++) common = common from[i] "/"
    print common (i <= from_depth ? from[i] "/" : ""), common (i <= to_depth ? to[i] "/" : "")
  }' | sort -u | tsort > /dev/null
