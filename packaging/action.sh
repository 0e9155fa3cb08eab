#!/usr/bin/env bash
# The GitHub Action: installs lanewise for this and later steps, and checks the working folder. Inputs are split at
# line ends and nowhere else. It keeps to what the bash 3 of macOS has.
set -eo pipefail
home=$(cd "$(dirname "$0")/.." && pwd)

echo '::group::Install lanewise'
if command -v apt-get > /dev/null; then "$home/packaging/setup" --build-tools; fi
# shellcheck source=packaging/environment.sh
source "$home/packaging/environment.sh"
if [[ ${RUNNER_OS:-} == Windows ]]; then export CC=gcc CMAKE_GENERATOR=Ninja; fi
cmake -S "$home" -B "$home/build" -DBUILD_TESTING=OFF
cmake --build "$home/build" --parallel "${NUMBER_OF_PROCESSORS:-$(getconf _NPROCESSORS_ONLN)}"
cmake --install "$home/build" --prefix "$home/build/installed" > /dev/null
[[ ! ${GITHUB_PATH:-} ]] || echo "$home/build/installed/bin" >> "$GITHUB_PATH"
echo '::endgroup::'

flags=() paths=()
while IFS= read -r line; do [[ ! $line ]] || flags+=("$line"); done <<< "${LANEWISE_FLAGS:-}"
while IFS= read -r line; do [[ ! $line ]] || paths+=("$line"); done <<< "${LANEWISE_PATHS:-}"
exec "$home/build/installed/bin/lanewise" --check --format github "${flags[@]}" -- "${paths[@]}"
