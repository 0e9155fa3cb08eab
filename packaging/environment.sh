# shellcheck shell=bash
# Sourced by the scripts that build and test: finds what packaging/setup installed for this user alone.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/lanewise
export PATH=$tools/nvim/bin:$tools/programs/bin:$PATH
export CMAKE_PREFIX_PATH=$tools/debian/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
if [[ -x $tools/code-server/bin/code-server ]]; then
  export CODE_SERVER=${CODE_SERVER:-$tools/code-server/bin/code-server}
fi
