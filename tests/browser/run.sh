#!/usr/bin/env bash
# Runs tests/browser/$1.js, after checking that the programs it needs are there.
set -euo pipefail
source packaging/environment.sh

skip() {
  echo "Skipped: this test needs $1; packaging/setup --test-tools installs what it can."
  exit 77
}

has_node 20 || skip 'Node.js 20'
if [[ $1 != sarif ]]; then
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v google-chrome)} || skip 'Chromium, on the PATH or in CHROMIUM'
fi
if [[ $1 == vscode ]]; then
  CODE_SERVER=${CODE_SERVER:-$(command -v code-server)} || skip 'code-server, on the PATH or in CODE_SERVER'
  editors/vscode/package.sh "$(dirname "$LANEWISE")"
fi
export CHROMIUM CODE_SERVER

cd tests/browser
[[ -d node_modules ]] || npm ci --loglevel=error
exec node "$1.js"
