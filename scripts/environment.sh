# Sourced by the other scripts. `prepare run` or `prepare dev` brings .venv up to date.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv="$root/.venv"

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "Crosstrain needs Python 3.11 or later on the PATH." >&2
    exit 2
}

prepare() {
    # A virtual environment cannot be moved, so its place is part of the stamp.
    stamp=$({ echo "$root"; cat "$root/pyproject.toml" "$root/constraints.txt"; } | cksum)
    if [ -x "$venv/bin/python" ] && [ "$(cat "$venv/stamp-$1" 2>/dev/null)" = "$stamp" ]; then
        return
    fi
    echo "Setting up .venv ..." >&2
    if [ ! -x "$venv/bin/python" ] || [ "$(cat "$venv/stamp-run" 2>/dev/null)" != "$stamp" ]; then
        find_python
        "$python" -m venv --clear "$venv"
    fi
    extras=""
    if [ "$1" = dev ]; then extras="[dev]"; fi
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$root/constraints.txt" --editable "$root$extras" >&2
    echo "$stamp" | tee "$venv/stamp-run" >"$venv/stamp-$1"
}
