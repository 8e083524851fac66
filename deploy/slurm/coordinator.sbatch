#!/bin/sh
# A coordinator as a job. Its arguments go to `levelmill coordinator`, and the first lines of its
# output say where it listens.
#SBATCH --job-name=levelmill-coordinator
#SBATCH --cpus-per-task=1
#SBATCH --no-requeue

echo "running on $(hostname)"
exec "${LEVELMILL_BINARY:-levelmill}" coordinator "$@"
