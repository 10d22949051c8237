# shellcheck shell=bash
# Shared by the scripts in this folder: Debian packages and the project's own Python environment.
# Sourced, with the checkout as the working directory. It talks on stderr, so stdout stays the command's.

# Without cached bytecode, every process that the tests start would compile Gaze again.
unset PYTHONDONTWRITEBYTECODE

say() { printf '%s\n' "$*" >&2; }

# need_debian PACKAGE...: install those that are missing, saying so.
need_debian() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian, so these packages are yours to provide: $*"
        return
    fi
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing Debian packages: ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    # One broken third-party source fails the update, though Debian's own lists have arrived.
    "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists did not update; trying with the rest."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

find_python() {
    local python reason first_reason=''
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        command -v "$python" >/dev/null || continue
        if reason=$("$python" scripts/supported.py 2>&1); then
            printf '%s\n' "$python"
            return
        fi
        first_reason=${first_reason:-$reason}
    done
    say "${first_reason:-Gaze needs Python 3.11 to 3.14, and none was found.}"
    say "To use another Python, name it in the variable PYTHON."
    return 1
}

# need_page_tools: install those of package.json in node_modules, unless that is already done.
need_page_tools() {
    local stamp
    stamp=node_modules/installed-$(cksum <package.json | cut -d' ' -f1)
    command -v npm >/dev/null || need_debian npm
    [ ! -e "$stamp" ] || return 0
    say "Installing the tools that check the pages in node_modules, once."
    npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error >&2
    touch "$stamp"
}

# need_environment REQUIREMENT: install it in .venv at the pinned versions, unless that is already done.
need_environment() {
    local python stamp
    stamp=.venv/installed-$({ pwd; echo "$1"; cat pyproject.toml constraints.txt; } | cksum | cut -d' ' -f1)
    if ! { .venv/bin/python -P -c 'import pip' && .venv/bin/python scripts/supported.py; } 2>/dev/null; then
        python=$(find_python)
        "$python" -P -c 'import ensurepip' 2>/dev/null || need_debian python3-venv
        "$python" -P -m venv --clear .venv
    fi
    if [ ! -e "$stamp" ]; then
        say "Installing Gaze and its libraries in .venv; this takes a minute or so, once."
        .venv/bin/python -P -m pip install --quiet --no-compile --constraint constraints.txt --editable "$1" >&2
        touch "$stamp"
    fi
}
