#!/usr/bin/env bash
# Runs the ssh target on two lab machines: containers that boot systemd and sshd, and share a
# network namespace that has only loopback.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

if [[ ${1:-} != inside ]]; then
  need systemd-nspawn systemd-container
  need ssh openssh-client
  need ip iproute2
  for tool in jq openssl; do need $tool $tool; done
  find_binary
  root=$(debian_root lab systemd,systemd-sysv,dbus,openssh-server,sudo)
  LEVELMILL_BINARY=$binary unshare --net --mount "$0" inside "$root"
  exit
fi

source "$(dirname "$0")/cgroups.sh"
machines=()
clean_up() {
  (($1 == 0)) || { tail -n 10 "$scratch"/lab?.log && on lab1 sudo journalctl -n 40 -u 'levelmill*'; }
  ((${#machines[@]} == 0)) || { kill "${machines[@]}" && wait; }
  remove_groups
}

on() { ssh -F "$scratch/ssh_config" "$@"; }

# boot NUMBER ROOT
boot() {
  local machine=$scratch/lab$1
  cp -a "$2" "$machine"
  echo "lab$1" >"$machine/etc/hostname"
  : >"$machine/etc/machine-id"
  useradd --prefix "$machine" --create-home --password '*' tech
  echo 'tech ALL=(ALL) NOPASSWD: ALL' >"$machine/etc/sudoers.d/tech"
  install -m 644 "$scratch/key.pub" "$machine/etc/ssh/authorized_keys"
  printf '%s\n' "ListenAddress 127.0.0.1:220$1" 'AuthorizedKeysFile /etc/ssh/authorized_keys' \
    >"$machine/etc/ssh/sshd_config.d/test.conf"
  printf '%s\n' "127.0.0.1 localhost lab$1" >"$machine/etc/hosts"
  printf '%s\n' "Host lab$1" '  HostName 127.0.0.1' "  Port 220$1" '  User tech' >>"$scratch/ssh_config"
  make_groups "levelmill-test-$$-$1"
  (
    join_groups
    exec systemd-nspawn --quiet --boot --register=no --keep-unit --console=pipe --link-journal=no \
      --resolv-conf=off --directory "$machine"
  ) </dev/null >"$machine.log" 2>&1 &
  machines+=($!)
}

# Prints the memory limit that the kernel has for lab2's worker.
worker_limit() {
  local group=levelmill.slice/levelmill-worker.service
  on lab2 "cat /sys/fs/cgroup/$group/memory.max 2>/dev/null || cat /sys/fs/cgroup/memory/$group/memory.limit_in_bytes"
}

# ticks UNIT prints the CPU time of its process on lab2.
ticks() { on lab2 cat "/proc/$(process_of "$1")/stat" | awk '{ print $14 + $15 }'; }

process_of() { on lab2 systemctl show --value --property MainPID "$1"; }

step "Two lab machines"
find_binary
ip link set lo up
mount -t tmpfs tmpfs /run
ssh-keygen -q -t ed25519 -N '' -f "$scratch/key"
printf '%s\n' "IdentityFile $scratch/key" 'IdentitiesOnly yes' 'IdentityAgent none' 'BatchMode yes' \
  "UserKnownHostsFile $scratch/known_hosts" 'StrictHostKeyChecking accept-new' >"$scratch/ssh_config"
for number in 1 2; do boot $number "$2"; done
for machine in lab1 lab2; do eventually "$machine is up" on $machine true; done
# With control groups of version 1, a container's own are read-only at first.
for hierarchy in /sys/fs/cgroup/{cpu,memory}; do
  [[ ! -d $hierarchy ]] || on lab2 sudo mount -o remount,bind,rw "$hierarchy"
done
on lab2 sudo systemctl daemon-reexec

step "Up, and a campaign"
printf '# The lab\r\nlab1\r\n\r\ntech@lab2  # by the window' >"$scratch/hosts"
cluster up --target ssh --hosts "$scratch/hosts" --ssh-config "$scratch/ssh_config" \
  --binary "$binary" --bind 127.0.0.1 --threads 1
connect
has_workers 2
status_is '.threads == 2'
makes_the_starter
cluster status
[[ $(on lab2 sudo ls /etc/levelmill | xargs) == "worker-token worker.env" ]] || fail "a worker got too much"

half=$(awk '$1 == "MemTotal:" { printf "%.0f", $2 * 512 }' /proc/meminfo)
# systemd rounds it to a page.
limit=$(worker_limit)
((limit <= half && limit > half - 65536)) || fail "the worker may take $limit bytes, not $half"

step "A busy worker leaves its core to the machine's user"
cluster scale 1
long_spec | sed 's/^effort = .*/effort = 4000000/' >"$scratch/long.toml"
long=$("$binary" submit "$scratch/long.toml")
eventually "it works" status_is '.workers_connected == 1 and .workers[0].units_done > 0'
on lab2 sudo taskset --all-tasks --pid 1 "$(process_of levelmill-worker)" >/dev/null
on lab2 sudo systemd-run --quiet --unit desktop --slice user.slice --property RuntimeMaxSec=120 \
  taskset 1 sha256sum /dev/zero
worker=$(ticks levelmill-worker)
sleep 10
worker=$(($(ticks levelmill-worker) - worker)) desktop=$(ticks desktop)
echo "CPU time in ticks: the worker $worker, the user $desktop"
status_is '.workers[0].units_held > 0'
((worker * 10 < desktop)) || fail "the worker does not give way"
on lab2 sudo systemctl stop desktop
"$binary" cancel "$long"
cluster scale 2
has_workers 2

step "systemd restarts a worker that is killed; scale to 1 and back"
before=$("$binary" status --json | jq '.workers[1].name')
on lab2 sudo systemctl kill --signal KILL levelmill-worker
eventually "it is back" status_is "[.workers[].name] | length == 2 and index($before) == null"
cluster scale 1
has_workers 1
refused 2 "has only 2" cluster scale 3
cluster scale 2
has_workers 2

step "Upgrade, change the memory, and turn TLS on"
alter_binary
cluster up --tls --memory 300MiB
(($(worker_limit) == 300 << 20)) || fail "the worker may take $(worker_limit) bytes"
on lab2 cmp - /usr/local/bin/levelmill <"$binary"
connect
has_workers 2
still_has_the_starter

step "Backup and restore"
cluster backup "$scratch/backup.tgz"
"$binary" delete "$starter"
cluster restore "$scratch/backup.tgz"
still_has_the_starter

step "A machine that is off stops no other"
printf '%s\n' 'Host off' '  HostName 127.0.0.1' '  Port 2209' >>"$scratch/ssh_config"
printf '%s\n' lab1 off lab2 >"$scratch/hosts"
refused 4 "it failed on off" cluster scale 0
has_workers 0

printf '%s\n' lab1 lab2 >"$scratch/hosts"
cluster scale 2
on lab2 systemctl --quiet is-active levelmill.slice
cluster down
refused 3 inactive on lab2 systemctl is-active levelmill.slice
cluster down --purge
for machine in lab1 lab2; do
  left=$(on $machine sudo find /etc /usr/local /var/lib -name '*levelmill*')
  [[ -z $left ]] || fail "left on $machine: $left"
done
step "ssh passed"
