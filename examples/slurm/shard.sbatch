#!/usr/bin/env bash
# One task of the array that `submit` starts: PROGRAM SHARDS DIR [FLAGS].
# Slurm starts a requeued task from the top, and bittrue goes on from its folder.
#SBATCH --job-name=bittrue-shard
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
set -u
program=$1 shards=$2 folder=$3 shard=$SLURM_ARRAY_TASK_ID
echo "shard $shard/$shards on $SLURMD_NODENAME, restart ${SLURM_RESTART_COUNT:-0}"

# Slurm requeues a preempted job itself, but not one that is out of time.
trap 'scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"' USR1

# In the background, since a shell runs no trap while it waits for a command.
"$program" fuzz "${@:4}" --shard "$shard/$shards" --out "$folder/shard-$shard" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" &
fuzz=$!
# A trap ends `wait` early.
while wait $fuzz; status=$?; kill -0 $fuzz 2>/dev/null; do :; done

# A shard with findings has done its work. The merge gives the verdict.
exit $((status == 1 ? 0 : status))
