#!/bin/bash
# Checks a wheel of this checkout, and `uv tool install` of its last commit, each outside the checkout. Needs uv.
set -euo pipefail
checks=$(cd "$(dirname "$0")" && pwd)
checkout=$(git -C "$checks" rev-parse --show-toplevel)
scratch=$(mktemp -d)
cd "$scratch"
export UV_TOOL_DIR=$scratch/tools UV_TOOL_BIN_DIR=$scratch/bin

as_user() {
    mkdir -p "$scratch/$1"
    HOME=$scratch/$1 bash "$checks/as-user.sh" "${@:2}"
}

clean_up() {
    cut -d ' ' -f 2 "$scratch"/*-home/.local/share/tractatus/endpoint 2>/dev/null | xargs -r kill || true
    sleep 1
    rm -rf "$scratch"
}
trap clean_up EXIT

echo "== A wheel"
uv build --quiet --wheel --out-dir wheel "$checkout"
uv venv --quiet environment
uv pip install --quiet --python environment wheel/*.whl
as_user wheel-home "$scratch/environment/bin/tractatus" connects guards uninstalls

echo "== uv tool, from a git URL"
git clone --quiet "$checkout" clone
uv tool install --quiet "git+file://$scratch/clone"
as_user tool-home "$scratch/bin/tractatus" connects guards
uv tool uninstall tractatus
as_user tool-home "$scratch/bin/tractatus" is_gone_and_says_so
echo "== All passed"
