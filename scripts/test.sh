#!/usr/bin/env bash
# Sets up, builds and runs all tests. Those that need a GPU report themselves skipped without one.
#
#   scripts/test.sh [--gpu] [flags of pytest]
#
# --gpu builds and runs only the tests that need a GPU.
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
launch tools.develop test "$@"
