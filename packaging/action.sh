#!/usr/bin/env bash
# The GitHub Action: builds lanewise and checks the working folder. Inputs are split at line ends and nowhere else.
set -euo pipefail
home=$(dirname "$0")/..

echo '::group::Build lanewise'
"$home/packaging/setup" --build-tools
# shellcheck source=packaging/environment.sh
source "$home/packaging/environment.sh"
cmake -S "$home" -B "$home/build" -DBUILD_TESTING=OFF
cmake --build "$home/build" --parallel "$(nproc)"
echo '::endgroup::'

mapfile -t flags < <(grep . <<< "${LANEWISE_FLAGS:-}")
mapfile -t paths < <(grep . <<< "${LANEWISE_PATHS:-}")
exec "$home/build/lanewise" --check --format github "${flags[@]}" -- "${paths[@]}"
