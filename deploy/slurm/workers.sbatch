#!/bin/sh
# One worker for each task of an array. Its arguments go to `levelmill worker`. By hand:
#   export LEVELMILL_COORDINATOR=http://HOST:7420 LEVELMILL_TOKEN_FILE=$HOME/worker-token
#   sbatch --array=1-50 --cpus-per-task=8 --mem=4G workers.sbatch --exit-when-idle 5m
# A task that is preempted or cancelled hands its units back, so any queue will do.
#SBATCH --job-name=levelmill-worker
#SBATCH --array=1-2
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --requeue

exec "${LEVELMILL_BINARY:-levelmill}" worker --threads "${SLURM_CPUS_PER_TASK:-1}" \
  --name "$(hostname)-${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID}" "$@"
