#!/usr/bin/env bash
# Tests what packaging/release has built, as far as Linux on x86-64 can. It is too slow for tests/run.
#   tests/platforms/run.sh [packages] [source] [linux-x64] [linux-arm64] [win32-x64]
# The last three run the suites of build/ on that platform's program, and need qemu-user and wine64.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/install/checks.sh
release=$repository/build-release

install_installers() {
  [[ -x $tools/installers/bin/uvx ]] || micromamba create --quiet --yes --prefix "$tools/installers" \
    --override-channels --channel conda-forge python=3.12 uv pipx pre-commit
}

step_packages() {
  local wheel package
  install_installers
  for wheel in "$release"/dist/*.whl; do
    python3 -m zipfile --extract "$wheel" "unpacked/${wheel##*-}"
    check_files "unpacked/${wheel##*-}"/*.data/data libuv cjson isl imath zig
  done
  for package in "$release"/dist/*.vsix; do
    python3 -m zipfile --extract "$package" "unpacked/${package##*/}"
    [[ $package =~ ([a-z0-9]+-[a-z0-9]+)\.vsix$ ]]
    expect "TargetPlatform=\"${BASH_REMATCH[1]}\"" cat "unpacked/${package##*/}/extension.vsixmanifest"
    check_files "unpacked/${package##*/}/extension/dist/server" libuv cjson isl imath zig
  done
  python3 -m venv from-wheel
  from-wheel/bin/pip install --quiet --no-index --find-links "$release/dist" lanewise
  check_environment from-wheel musl mimalloc
  wheel=$(echo "$release"/dist/*linux*x86_64.whl)
  UV_CACHE_DIR=$scratch/uv check_program "$tools/installers/bin/uvx" --offline --quiet --from "$wheel" lanewise
  # pipx installs a pip for itself, and Python has one.
  PIP_NO_INDEX=1 PIP_FIND_LINKS=$tools/installers/lib/python3.12/ensurepip/_bundled \
    PIPX_HOME=$scratch/pipx PIPX_BIN_DIR=$scratch/pipx/bin PIPX_MAN_DIR=$scratch/pipx/man \
    "$tools/installers/bin/pipx" install --quiet "$wheel"
  check_program pipx/bin/lanewise
  tar --extract --file "$release"/dist/*linux-x64.tar.gz
  check_program ./*linux-x64/bin/lanewise
}

step_source() (
  install_installers
  "$tools/python/bin/python" -m venv from-git
  lend_build_tools
  # As on a machine without the libraries.
  from-git/bin/pip install --quiet --no-build-isolation -C cmake.define.LANEWISE_BUNDLE=ON "git+file://$repository"
  check_environment from-git libuv cjson isl imath
  git init --quiet project && cp 'my kernel.cu' project && cd project && git add .
  expect 'warning[bank-conflict]' "$tools/installers/bin/pre-commit" try-repo --verbose "$repository" lanewise
)

# The second argument runs the platform's program.
run_suites() {
  local skipped=$repository/tests/platforms/$1.skip suite
  export TEST_PROGRAM=$scratch/$1 TEST_SKIP
  printf '#!/bin/sh\nexec %s "$@"\n' "$2" > "$TEST_PROGRAM" && chmod +x "$TEST_PROGRAM"
  TEST_SKIP=$([[ ! -f $skipped ]] || grep -v '^#' "$skipped" | tr '\n' ' ')
  for suite in cli lsp fixtures; do "$repository/build/tests/test_$suite"; done
  cd "$repository"
  "$release/linux-x64/lanewise" --facts --format json tests/kernels > "$scratch/expected.json"
  "$TEST_PROGRAM" --facts --format json tests/kernels | cmp "$scratch/expected.json"
  for _ in cold warm; do
    "$TEST_PROGRAM" --facts --format json --use-daemon --idle-timeout 30 tests/kernels | cmp "$scratch/expected.json"
  done
}

step_linux-x64() (
  run_suites linux-x64 "'$release/linux-x64/lanewise'"
  "$repository/build/tests/test_daemon"
)

step_linux-arm64() (run_suites linux-arm64 "qemu-aarch64 '$release/linux-arm64/lanewise'")

step_win32-x64() (
  export WINEPREFIX=$scratch/wine WINEDEBUG=-all,err+virtual WINEDLLOVERRIDES='mscoree,mshtml=' LANG=C.UTF-8 TEST_DRIVE=Z:
  # Wine's services stay up, and start here so that they hold none of a test's streams.
  mkdir "$WINEPREFIX" && wineserver --persistent && trap 'wineserver --kill' EXIT
  wine wineboot < /dev/null &> /dev/null
  # Wine needs some fixed addresses, which a heap that is placed at random may have taken.
  run_suites win32-x64 "setarch -R wine '$release/win32-x64/lanewise.exe'"
  # A check would have done without the daemon, but not in a second of its own processor time.
  prlimit --cpu=1 "$TEST_PROGRAM" --facts --format json --use-daemon tests/kernels | cmp "$scratch/expected.json"
)

(($#)) || set -- packages source linux-x64 linux-arm64 win32-x64
for step in "$@"; do
  echo "== $step"
  "step_$step"
done
