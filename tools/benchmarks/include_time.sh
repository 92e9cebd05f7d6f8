#!/usr/bin/env bash
# How long nvcc takes for a file that only includes <layoutbench/layouts.hpp>, beside an empty one.
# It fails at more than three times as long. It counts user CPU time, so other work matters little.
#
#     tools/benchmarks/include_time.sh build/include [NVCC_FLAG...]
set -euo pipefail

include=${1:?name the include folder of a build or an installation}
shift
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
touch "$work/empty.cu"
echo '#include <layoutbench/layouts.hpp>' >"$work/layouts.cu"

TIMEFORMAT=%U
rounds=9
for ((round = 0; round < rounds; ++round)); do
  for file in empty layouts; do
    { time nvcc -std=c++20 --expt-relaxed-constexpr -I"$include" "$@" -c "$work/$file.cu" \
      -o "$work/$file.o" 2>&3; } 3>&2 2>>"$work/$file.times"
  done
done

median() { sort -n "$work/$1.times" | sed -n "$((rounds / 2 + 1))p"; }
awk -v ours="$(median layouts)" -v empty="$(median empty)" 'BEGIN {
  printf "%.2f s against %.2f: %.2f\n", ours, empty, ours / empty
  exit (ours > 3 * empty)
}'
