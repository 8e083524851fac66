#!/bin/sh
# A coordinator as a job. Its arguments go to `levelmill coordinator`, and the first lines of its
# output say where it listens.
#SBATCH --job-name=levelmill-coordinator
#SBATCH --cpus-per-task=1
# A job that names no memory may be given all of its node's.
#SBATCH --mem=2G
#SBATCH --no-requeue

echo "running on $(hostname)"
exec "${LEVELMILL_BINARY:-levelmill}" coordinator "$@"
