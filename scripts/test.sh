#!/usr/bin/env bash
# Sets up, builds and runs all tests. Those that need a GPU report themselves skipped without one.
#
#   scripts/test.sh [flags of pytest]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

ensure_python requirements-dev.txt jinja2 matplotlib numpy scipy pytest hypothesis xdist
configure -DLAYOUTBENCH_TESTS=ON
build_target all

status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error || status=1
cd "$root"
# Processes that share a GPU take turns on it, which would slow them all and spoil their times.
workers=$(nproc)
! has_gpu || workers=0
LAYOUTBENCH_BUILD=$build "$python" -m pytest -q -rs -n "$workers" --dist worksteal "$@" || status=1
exit $status
