#!/usr/bin/env bash
# An installed tree's layoutbench-plot and layoutbench-compare, with the Python that run.sh uses.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

ensure_report_tools
command=plot
[[ ${0##*/} != *compare* ]] || command=compare
exec "$python" "$scripts/$command.py" "$@"
