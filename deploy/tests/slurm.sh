#!/usr/bin/env bash
# Runs the Slurm target on a one-node Slurm of its own, in a network namespace that has only loopback.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

if [[ ${1:-} != inside ]]; then
  need slurmctld slurmctld
  need slurmd slurmd
  need sbatch slurm-client
  need munged munge
  need ip iproute2
  for tool in jq openssl; do need $tool $tool; done
  find_binary
  # Whatever still runs in there ends with the test.
  LEVELMILL_BINARY=$binary unshare --net --uts --pid --mount-proc --kill-child "$0" inside
  exit
fi

clean_up() { (($1 == 0)) || tail -n 15 "$scratch"/{slurm*,state/slurm/{.,logs}/*}.log; }

step "A Slurm with one node"
find_binary
ip link set lo up
# Without an address other than 127.0.0.1, the C library resolves no name for Slurm.
ip address add 127.0.0.2/8 dev lo
hostname localhost
mkdir "$scratch"/{spool,saved}
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/saved
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost CPUs=8 RealMemory=6144
PartitionName=main Nodes=ALL Default=YES
END
(umask 077 && openssl rand 128 >"$scratch/munge.key")
chmod 711 "$scratch"
munged --socket "$scratch/munge.socket" --key-file "$scratch/munge.key" --pid-file "$scratch/munge.pid" \
  --log-file "$scratch/munge.log" --seed-file "$scratch/munge.seed"
slurmctld -D >"$scratch/slurmctld.log" 2>&1 &
slurmd -D >"$scratch/slurmd.log" 2>&1 &
is_idle() { [[ $(sinfo --noheader --format %t) == idle ]]; }
eventually "the node is idle" is_idle

# asks ROLE MEMORY
asks() {
  local asked
  asked=$(squeue --noheader --name "levelmill-$1" --format %m | sort -u)
  [[ $asked == "$2" ]] || fail "the $1 asks for $asked, not $2"
}

has_queued() { (($(squeue --noheader --array --name levelmill-worker | wc -l) == $1)); }

step "Up, and a campaign"
cluster up --target slurm --binary "$binary" --workers 1 --bind 127.0.0.1 --port 0 --http-port 0
connect
has_workers 1
asks coordinator 2G
asks worker 1G
makes_the_starter

step "Scale to 3 and back"
cluster scale 3
has_workers 3
cluster status
cluster scale 1
has_workers 1
jobs=$(squeue --noheader --states RUNNING --format %i)
cluster up
[[ $(squeue --noheader --states RUNNING --format %i) == "$jobs" ]] || fail "an up that changes nothing restarted jobs"

step "Scale past the largest array, and back"
cluster scale 1500
has_queued 1500 || fail "not 1500 workers"
# The memory that the coordinator leaves holds four.
has_workers 4
cluster scale 1200
eventually "300 have gone" has_queued 1200
has_workers 4
cluster scale 1
eventually "the rest have gone" has_queued 1
has_workers 1

step "A site's lower limit on an array's tasks"
sed -i 's/^SchedulerParameters=.*/&,max_array_tasks=10/' "$SLURM_CONF"
scontrol reconfigure
cluster scale 25
has_queued 25 || fail "not 25 workers"
cluster scale 1
has_workers 1

step "Upgrade, change the memory, and turn TLS on"
alter_binary
SBATCH_MEM_PER_NODE=3G cluster up --tls --host localhost --memory 300MiB
asks coordinator 3G
asks worker 300M
cmp "$binary" "$scratch/state/slurm/levelmill"
connect
has_workers 1
still_has_the_starter

step "Backup and restore"
refused 4 "run 'down' first" cluster backup "$scratch/backup.tgz"
cluster down
[[ -z $(squeue --noheader) ]] || fail "jobs are left"
cluster backup "$scratch/backup.tgz"
rm -r "$scratch/state/slurm/data"
cluster restore "$scratch/backup.tgz"
cluster up
connect
still_has_the_starter
cluster down --purge
step "Slurm passed"
