# shellcheck shell=bash
# What the other scripts share: tools, dependencies and the build. It installs only what is missing,
# so a machine that has everything needs no network.

scripts=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(dirname "$scripts")
# shellcheck disable=SC2034  # program.sh reads $prefix
if [[ -f $root/CMakeLists.txt ]]; then
  prefix=
  workspace=$root
else
  # An installed tree may be read-only, or shared.
  prefix=$(readlink -f "$root/../..")
  workspace=${XDG_CACHE_HOME:-$HOME/.cache}/layoutbench
fi
build=$(readlink -m "${LAYOUTBENCH_BUILD:-$workspace/build}")
venv=$workspace/.venv

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "${0##*/}: $*"
  exit 2
}

has() { command -v "$1" >/dev/null; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    say "$output"
    return 1
  }
}

install_packages() {
  say "Installing the distribution's packages: $*"
  quietly apt-get update && DEBIAN_FRONTEND=noninteractive quietly apt-get install -y \
    --no-install-recommends "$@"
}

can_install_packages() { [[ $EUID == 0 ]] && has apt-get; }

# Without root, the same packages are unpacked into .deps.
unpack_packages() {
  local deps=$workspace/.deps package
  local apt=(apt-get -o "Dir::State::Lists=$deps/lists" -o "Dir::Cache=$deps/cache"
    -o Debug::NoLocking=1)
  say "Unpacking the distribution's packages into $deps: $*"
  mkdir -p "$deps/lists/partial" "$deps/cache/archives/partial"
  quietly "${apt[@]}" update &&
    quietly "${apt[@]}" install -y --download-only --no-install-recommends "$@" || return 1
  for package in "$deps"/cache/archives/*.deb; do
    dpkg -x "$package" "$deps"
  done
}

pip_install() {
  if [[ ! -x $venv/bin/pip ]]; then
    if ! python3 -c 'import ensurepip' 2>/dev/null && can_install_packages; then
      install_packages python3-venv
    fi
    quietly python3 -m venv "$venv" ||
      fail "cannot make a virtual environment; install Python's venv module (python3-venv)"
  fi
  say "Installing into $venv: $*"
  quietly "$venv/bin/pip" install "$@" || fail "pip could not install $*; check the network"
}

# ensure_python REQUIREMENTS MODULE...: sets $python to an interpreter that has these modules.
ensure_python() {
  local requirements=$1
  local probe='import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))'
  shift
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
    fail "needs Python 3.11 or later as python3"
  for python in "$venv/bin/python" python3; do
    "$python" -c "$probe" "$@" 2>/dev/null && return
  done
  python=$venv/bin/python
  pip_install -r "$scripts/$requirements"
}

ensure_report_tools() { ensure_python requirements.txt jinja2 matplotlib numpy scipy; }

ensure_build_tools() {
  has "${CXX:-c++}" || fail "needs a C++20 compiler; install g++ 11 or later, or set CXX"
  PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:$venv/bin
  local version
  version=$(cmake --version 2>/dev/null | grep -oE '[0-9]+\.[0-9]+' | head -1) || true
  if [[ $(printf '%s\n' 3.25 "${version:-0}" | sort -V | head -1) != 3.25 ]]; then
    [[ -x $venv/bin/cmake ]] || pip_install 'cmake>=3.25'
    PATH=$venv/bin:$PATH
  fi
  has ninja || has make || pip_install ninja
  if has ninja; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  fi
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
}

# ensure_libraries PACKAGE:HEADER...; what this leaves missing, CMake downloads.
ensure_libraries() {
  local missing=() entry
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$workspace/.deps/usr
  for entry; do
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "${entry#*:}" |
      CPATH=${CPATH:+$CPATH:}${CMAKE_PREFIX_PATH//://include:}/include \
        "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1 || missing+=("${entry%:*}")
  done
  if ((${#missing[@]})) && can_install_packages; then
    install_packages "${missing[@]}" || true
  elif ((${#missing[@]})) && has apt-get; then
    unpack_packages "${missing[@]}" || true
  fi
}

linked_libraries=(libbenchmark-dev:benchmark/benchmark.h libfmt-dev:fmt/format.h)

# configure [CMAKE FLAG...]
# shellcheck disable=SC2120
configure() {
  local fresh=()
  ensure_build_tools
  ensure_libraries "${linked_libraries[@]}" nlohmann-json3-dev:nlohmann/json.hpp \
    libcli11-dev:CLI/CLI.hpp libgtest-dev:gtest/gtest.h
  if has nvcc && grep -qs '^CMAKE_CUDA_COMPILER:.*NOTFOUND' "$build/CMakeCache.txt"; then
    fresh=(--fresh)
  fi
  quietly cmake -S "$root" -B "$build" "${fresh[@]}" "$@" || fail "CMake failed; see above"
}

build_target() { cmake --build "$build" --target "$1" >&2 || fail "the build failed; see above"; }
