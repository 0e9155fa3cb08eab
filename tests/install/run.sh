#!/usr/bin/env bash
# Clones the repository's last commit, builds it once, and installs it as the GitHub Action, a .deb and pip do. Each
# installation must check a kernel after the clone is gone.
set -euo pipefail
source tests/install/checks.sh

if ! git -C "$repository" rev-parse HEAD &> /dev/null || ! command -v dpkg-shlibdeps > /dev/null ||
  [[ ! -x $tools/python/bin/pip ]] || ! has_neovim; then
  echo 'Skipped: this test needs a git checkout, and what packaging/setup --test-tools installs with micromamba.'
  exit 77
fi

git -c advice.detachedHead=false clone --quiet "file://$repository" clone
"$tools/python/bin/python" -m venv environment
lend_build_tools

# The optimiser finds warnings of its own, and this is the only optimised build among the tests.
cmake -S clone -B clone/build -G Ninja -DLANEWISE_STRICT=ON > /dev/null
GITHUB_PATH=path LANEWISE_PATHS='my kernel.cu' LANEWISE_FLAGS=$'--rule\nuncoalesced=note' \
  expect '::notice file=my kernel.cu,line=7' clone/packaging/action.sh
cp -r "$(dirname "$(cat path)")" installed

(cd clone/build && cpack > /dev/null)
expect libc6 dpkg-deb --field clone/build/lanewise_*.deb Depends
dpkg-deb --extract clone/build/lanewise_*.deb debian

environment/bin/pip install --quiet ./clone -C build-dir=build -C cmake.define.LANEWISE_STRICT=ON
rm -rf clone

for prefix in installed debian/usr; do
  check_program $prefix/bin/lanewise
  check_files $prefix
done
check_environment environment
