#!/usr/bin/env bash
# Packages the extension with the server of a finished build and the libraries that it needs.
#   editors/vscode/package.sh [BUILD]    writes BUILD/lanewise.vsix; BUILD defaults to build/
set -euo pipefail
build=$(realpath "${1:-$(dirname "$0")/../../build}")
cd "$(dirname "$0")"
[[ -x $build/lanewise ]] || { echo "there is no lanewise in $build; run packaging/setup first" >&2 && exit 1; }
[[ -d node_modules ]] || npm ci --loglevel=error

rm -rf dist
cmake --install "$build" --prefix "$PWD/dist/server" --strip > /dev/null
npx esbuild src/extension.ts --bundle --minify --platform=node --external:vscode --outdir=dist --log-level=warning
mkdir dist/licenses
while read -r package; do
  cat "$package"/[Ll][Ii][Cc][Ee][Nn][Ss][Ee]* > "dist/licenses/$(basename "$package")"
done < <(npm ls --omit=dev --all --parseable | tail -n +2)
npx vsce package --no-dependencies --allow-missing-repository --skip-license --out "$build/lanewise.vsix"
