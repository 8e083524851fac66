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

machines=() groups=()
clean_up() {
  (($1 == 0)) || { tail -n 10 "$scratch"/lab?.log && on lab1 sudo journalctl -n 40 -u 'levelmill*'; }
  ((${#machines[@]} == 0)) || { kill "${machines[@]}" && wait; }
  ((${#groups[@]} == 0)) || find "${groups[@]}" -depth -type d -delete
}

on() { ssh -F "$scratch/ssh_config" "$@"; }

# boot NUMBER ROOT
boot() {
  local machine=$scratch/lab$1 own=() hierarchy group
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
  # Each systemd manages a control group of its own, in the hierarchies that systemd uses.
  for hierarchy in /sys/fs/cgroup{,/systemd,/unified}; do
    [[ ! -e $hierarchy/cgroup.procs ]] || own+=("$hierarchy/levelmill-test-$$-$1")
  done
  mkdir "${own[@]}"
  groups+=("${own[@]}")
  (
    for group in "${own[@]}"; do echo $BASHPID >"$group/cgroup.procs"; done
    exec systemd-nspawn --quiet --boot --register=no --keep-unit --console=pipe --link-journal=no \
      --resolv-conf=off --directory "$machine"
  ) </dev/null >"$machine.log" 2>&1 &
  machines+=($!)
}

step "Two lab machines"
find_binary
ip link set lo up
mount -t tmpfs tmpfs /run
ssh-keygen -q -t ed25519 -N '' -f "$scratch/key"
printf '%s\n' "IdentityFile $scratch/key" 'IdentitiesOnly yes' 'IdentityAgent none' 'BatchMode yes' \
  "UserKnownHostsFile $scratch/known_hosts" 'StrictHostKeyChecking accept-new' >"$scratch/ssh_config"
for number in 1 2; do boot $number "$2"; done
for machine in lab1 lab2; do eventually "$machine is up" on $machine true; done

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

step "systemd restarts a worker that is killed; scale to 1 and back"
before=$("$binary" status --json | jq '.workers[1].name')
on lab2 sudo systemctl kill --signal KILL levelmill-worker
eventually "it is back" status_is "[.workers[].name] | length == 2 and index($before) == null"
cluster scale 1
has_workers 1
refused 2 "has only 2" cluster scale 3
cluster scale 2
has_workers 2

step "Upgrade, and turn TLS on"
alter_binary
cluster up --tls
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
cluster down --purge
for machine in lab1 lab2; do
  left=$(on $machine sudo find /etc /usr/local /var/lib -name '*levelmill*')
  [[ -z $left ]] || fail "left on $machine: $left"
done
step "ssh passed"
