#!/usr/bin/env bash
# Sets up, builds, measures and writes the report.
#
#   scripts/run.sh [my_workload.cu] [flags of layoutbench]
set -euo pipefail
# shellcheck source=scripts/program.sh
source "$(dirname "$(readlink -f "$0")")/program.sh"

prepare_program "$@"
check_call
ensure_report_tools

if result=$(flag_value --benchmark_out); then
  folder=$(dirname -- "$result")
elif has_flag --resume; then
  folder=$(results_folder)/latest
else
  new_folder latest
fi
result=${result:-$folder/result.json}

# The verdicts say what a thousand rows would, so the rows stay in the file unless asked for.
exec 3>/dev/null 4>&1
if has_flag --benchmark_format; then
  exec 3>&1 4>&2
fi
trap 'say "Stopped. Finished cells are in $result; run again with --resume to go on."; exit 130' INT
status=0
"$program" "${flags[@]}" --benchmark_out="$result" >&3 || status=$?
trap - INT

if ((status <= 1)) && [[ -f $result ]]; then
  "$python" "$scripts/plot.py" -o "$folder" -- "$result" >&4
fi
exit $status
