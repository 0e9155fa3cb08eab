#!/usr/bin/env bash
# Packages the extension with a server.
#   editors/vscode/package.sh [BUILD]                       writes BUILD/lanewise.vsix; BUILD defaults to build/
#   editors/vscode/package.sh --tree TREE VSIX [FLAG...]    takes an installed tree, and flags for vsce
set -euo pipefail
home=$(realpath "$(dirname "$0")")
server=$home/dist/server

rm -rf "$home/dist"
mkdir -p "$home/dist/licenses"
if [[ ${1:-} == --tree ]]; then
  cp -r "$2" "$server"
  flags=(--out "$(realpath "$3")" "${@:4}")
else
  build=$(realpath "${1:-$home/../../build}")
  [[ -x $build/lanewise ]] || { echo "there is no lanewise in $build; run packaging/setup first" >&2 && exit 1; }
  cmake --install "$build" --prefix "$server" --strip > /dev/null
  flags=(--out "$build/lanewise.vsix")
fi

cd "$home"
[[ -d node_modules ]] || npm ci --loglevel=error
npx esbuild src/extension.ts --bundle --minify --platform=node --external:vscode --outdir=dist --log-level=warning
while read -r package; do
  cat "$package"/[Ll][Ii][Cc][Ee][Nn][Ss][Ee]* > "dist/licenses/$(basename "$package")"
done < <(npm ls --omit=dev --all --parseable | tail -n +2)
npx vsce package --no-dependencies --allow-missing-repository --skip-license "${flags[@]}"
