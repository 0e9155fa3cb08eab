# shellcheck shell=bash
# What every installation must pass. Sourced from the repository's root; it moves to an empty folder with a kernel.
source packaging/environment.sh
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp docs/examples/transpose.cu "$scratch/my kernel.cu"
cd "$scratch" || exit

fail() { echo "$*" && exit 1; }

expect() {
  local wanted=$1 output
  shift
  output=$("$@") || fail "$* failed, and printed:"$'\n'"$output"
  grep -qF -- "$wanted" <<< "$output" || fail "$* should print \"$wanted\", and printed:"$'\n'"$output"
}

# The command is one that runs lanewise.
check_program() { expect 'my kernel.cu:16:37: warning[bank-conflict]' "$@" --check 'my kernel.cu'; }

check_links() {
  local page link
  while IFS=: read -r page link; do
    [[ -e $(dirname "$page")/${link#](} ]] || fail "$page has a dead link to ${link#](}"
  done < <(grep -roE --include='*.md' '\]\([A-Za-z./_-]*[A-Za-z]' "$1" | grep -v '](http')
}

# The further arguments are licences that it needs beyond those of every build.
check_files() {
  local prefix=$1 file
  shift
  for file in man/man1/lanewise.1 bash-completion/completions/lanewise lanewise/nvim/{lsp/lanewise.lua,doc/tags} \
    doc/lanewise/{LICENSE,licenses/{tree-sitter,icu},docs/rules/race.md} "${@/#/doc/lanewise/licenses/}"; do
    [[ -s $prefix/share/$file ]] || fail "$prefix lacks share/$file"
  done
  check_links "$prefix/share/doc/lanewise"
}

# The plugin of a Python environment that is not active has to find its program.
check_environment() {
  check_program "$1/bin/lanewise"
  check_files "$@"
  (cd "$repository" && PLUGIN=$scratch/$1/share/lanewise/nvim tests/nvim/run.sh)
}

# Lets pip build without a registry, with the tools that packaging/setup installed.
lend_build_tools() {
  export PATH=$PATH:$tools/python/bin PIP_NO_INDEX=1 PIP_NO_BUILD_ISOLATION=0 PIP_NO_CACHE_DIR=1
  PYTHONPATH=$("$tools/python/bin/python" -c 'import site; print(site.getsitepackages()[0])')
  export PYTHONPATH
}
