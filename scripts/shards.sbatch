#!/usr/bin/env bash
#SBATCH --job-name=layoutbench
#SBATCH --array=1-4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:30:00
#
# One run as an array job, a shard for each task. Submit it from the checkout:
#
#   sbatch --gpus=1 scripts/shards.sbatch FOLDER [my_workload.cu] [flags of layoutbench]
#
# Every task ends by reporting on the shards that are there, so the last leaves the whole report in
# FOLDER. Submitting again, all tasks or some, resumes unfinished shards.

# Slurm runs a copy of this file, which cannot tell where it came from.
home=${LAYOUTBENCH_HOME:-${SLURM_SUBMIT_DIR:-.}}
if [[ ! -f $home/scripts/shards.sbatch ]]; then
  echo "shards.sbatch: submit it in the checkout, or set LAYOUTBENCH_HOME to that folder" >&2
  exit 2
fi
# shellcheck source=scripts/setup.sh
source "$home/scripts/setup.sh"
launch layoutbench.commands shard "$@"
