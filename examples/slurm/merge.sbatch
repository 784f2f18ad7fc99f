#!/usr/bin/env bash
# The job that `submit` runs after the array: PROGRAM SHARDS DIR.
#SBATCH --job-name=bittrue-merge
#SBATCH --mem=1G
#SBATCH --time=10
#SBATCH --requeue
#SBATCH --open-mode=truncate
set -eu
program=$1 shards=$2 folder=$3

folders=()
for ((shard = 0; shard < shards; shard++)); do
  folders+=("$folder/shard-$shard")
done
exec "$program" merge "${folders[@]}" --out "$folder/all"
