#!/usr/bin/env bash
# Sets up, builds, measures and writes the report.
#
#   scripts/run.sh [my_workload.cu] [--search[=SECONDS]] [flags of layoutbench] [-- compiler flags]
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
launch layoutbench.commands run "$@"
