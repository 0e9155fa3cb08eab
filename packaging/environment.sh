# shellcheck shell=bash
# Sourced by the scripts that build and test: finds what packaging/setup installed for this user alone.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/lanewise
export PATH=$tools/nvim/bin:$tools/programs/bin:$PATH
if [[ -x $tools/code-server/bin/code-server ]]; then
  export CODE_SERVER=${CODE_SERVER:-$tools/code-server/bin/code-server}
fi

# Releases of clang-format and clang-tidy disagree, so ours is used wherever the system has it.
llvm_release=14
[[ ! -d /usr/lib/llvm-$llvm_release/bin ]] || PATH=/usr/lib/llvm-$llvm_release/bin:$PATH

has_node() { node -e "process.exit(+(parseInt(process.versions.node) < $1))"; }
has_neovim() { nvim --clean --headless -c "if has('nvim-0.12') | quit | else | cquit | endif" &> /dev/null; }
