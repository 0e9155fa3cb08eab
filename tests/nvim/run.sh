#!/usr/bin/env bash
# Drives a real, headless Neovim with the plugin and the program that $LANEWISE names.
# With $PLUGIN instead, it takes the plugin of an installation, which has to find the program itself.
set -euo pipefail
source packaging/environment.sh

if ! has_neovim; then
  echo 'Skipped: this test needs Neovim 0.12 on the PATH. With micromamba, packaging/setup --test-tools installs it.'
  exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp docs/examples/transpose.cu "$scratch"
repository=$PWD
cd "$scratch"
[[ ${PLUGIN:-} ]] || PATH=$(dirname "$LANEWISE"):$PATH
XDG_STATE_HOME=$scratch XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch \
  PLUGIN=${PLUGIN:-$repository/editors/nvim} nvim --headless -n -i NONE -u "$repository/tests/nvim/init.lua" \
  -l "$repository/tests/nvim/test.lua"
