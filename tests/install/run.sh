#!/usr/bin/env bash
# Clones the repository's last commit, builds it as the GitHub Action does, and installs it three ways. Each
# installation must check a kernel after the clone is gone.
set -euo pipefail

if ! git rev-parse HEAD &> /dev/null || ! command -v dpkg-shlibdeps > /dev/null; then
  echo 'Skipped: this test needs a git checkout and dpkg-dev.'
  exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git -c advice.detachedHead=false clone --quiet "file://$PWD" "$scratch/clone"
source packaging/environment.sh
cp docs/examples/transpose.cu "$scratch/my kernel.cu"
cd "$scratch"

expect() {
  local wanted=$1 output
  shift
  output=$("$@")
  grep -qF -- "$wanted" <<< "$output" || { printf '%s should print "%s", and printed:\n%s\n' "$*" "$wanted" "$output" && exit 1; }
}

# The optimiser finds warnings of its own, and this is the only optimised build among the tests.
cmake -S clone -B clone/build -DLANEWISE_STRICT=ON > /dev/null
LANEWISE_PATHS='my kernel.cu' LANEWISE_FLAGS=$'--rule\nuncoalesced=note' \
  expect '::notice file=my kernel.cu,line=7' clone/packaging/action.sh

cmake --install clone/build --prefix "$scratch/installed" > /dev/null
(cd clone/build && cpack > /dev/null)
mkdir tarball
tar --extract --file clone/build/lanewise-*.tar.gz --directory tarball --strip-components 1
expect libcjson dpkg-deb --field clone/build/lanewise_*.deb Depends
dpkg-deb --extract clone/build/lanewise_*.deb debian
rm -rf clone

for prefix in installed tarball debian/usr; do
  expect 'my kernel.cu:16:37: warning[bank-conflict]' $prefix/bin/lanewise --check 'my kernel.cu'
  for file in man/man1/lanewise.1 bash-completion/completions/lanewise lanewise/nvim/lsp/lanewise.lua \
    doc/lanewise/{LICENSE,licenses/tree-sitter,rules/race.md}; do
    [[ -s $prefix/share/$file ]] || { echo "$prefix lacks share/$file" && exit 1; }
  done
done
expect tarball/bin/../lib/lanewise/libuv ldd tarball/bin/lanewise
[[ ! -e debian/usr/lib ]] || { echo 'the Debian package should use the libraries of the system' && exit 1; }
