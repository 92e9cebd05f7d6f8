#!/usr/bin/env bash
# Runs the chosen benchmarks once each under Nsight Systems, and leaves a report for its viewer.
#
#   scripts/profile.sh [my_workload.cu] [--capture=NAME] [flags of layoutbench] [-- compiler flags]
#
# --capture records only the NVTX range of that benchmark. NSYS names the profiler.
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
launch layoutbench.commands profile "$@"
