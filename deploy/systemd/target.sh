# shellcheck shell=bash disable=SC2154 # levelmill-cluster sets the variables.
# systemd units on a list of machines. Each login is root, or has sudo without a password.

AT_ONCE=16
parcels=$state/ssh

[[ -n $hosts ]] || refuse "ssh needs --hosts FILE, with one [USER@]HOST a line"
[[ -f $hosts && -r $hosts ]] || refuse "cannot read $hosts"
machines=()
while read -r machine || [[ -n $machine ]]; do
  [[ -n $machine ]] || continue
  check "a line of $hosts" "$machine" '([A-Za-z0-9_][A-Za-z0-9._-]*@)?[A-Za-z0-9][A-Za-z0-9._-]*' '[USER@]HOST'
  [[ " ${machines[*]:-} " != *" $machine "* ]] || refuse "$hosts has $machine twice"
  machines+=("$machine")
done < <(sed $'1s/^\xef\xbb\xbf//; s/#.*//' "$hosts" | tr -d '\r')
((${#machines[@]})) || refuse "$hosts names no host"

secure_shell() { ssh ${ssh_config:+-F "$ssh_config"} -o BatchMode=yes -o ConnectTimeout=15 "$@"; }

need ssh
# An alias in the ssh configuration means nothing to the other machines.
coordinator_host=${host:-$(secure_shell -T -G "${machines[0]}" | sed -n 's/^hostname //p')}
url=$scheme://$coordinator_host:$port

# send MACHINE PARCEL WORD... runs host.sh there. Secrets travel as files, never as arguments.
send() {
  local files=(-C "$deploy/systemd" host.sh)
  [[ -z $2 ]] || files+=(-C "$parcels/$2" .)
  # shellcheck disable=SC2016 # The other side expands them.
  tar -cf - "${files[@]}" | secure_shell "$1" 'sh -c '\''
    folder=$(mktemp -d) && cd "$folder" && tar -xf - || exit
    if [ "$(id -u)" = 0 ]; then root=; else root="sudo -n"; fi
    $root sh host.sh "$@"; status=$?
    cd / && { $root rm -rf "$folder" 2>/dev/null || rm -rf "$folder"; }; exit $status'\'' sh' "${@:3}"
}

# on_each FUNCTION calls it with each machine and its position. One that fails stops no other.
on_each() {
  local first at pids failed=''
  for ((first = 0; first < ${#machines[@]}; first += AT_ONCE)); do
    pids=()
    for ((at = first; at < first + AT_ONCE && at < ${#machines[@]}; at++)); do
      ("$1" "${machines[at]}" $at 2>&1 | sed "s/^/${machines[at]}: /") &
      pids[at]=$!
    done
    for at in "${!pids[@]}"; do wait "${pids[at]}" || failed+=" ${machines[at]}"; done
  done
  [[ -z $failed ]] || { say "error: it failed on$failed" && return 4; }
}

# credential UNIT VARIABLE FILE
credential() {
  printf '%s\n' '[Service]' "LoadCredential=$3:/etc/levelmill/$3" "Environment=$2=/run/credentials/%n/$3" >>"$1.tls"
}

# A worker's machine gets neither the designers' token nor the TLS key.
pack() (
  rm -rf "$parcels"
  mkdir -p "$parcels/worker"
  cd "$parcels/worker" || exit
  cp "$binary" levelmill
  cp "$deploy"/systemd/{levelmill-worker.service,levelmill.slice} "$secrets/worker-token" ${tls:+"$secrets/ca.pem"} .
  printf '%s\n' "LEVELMILL_COORDINATOR=$url" "OPTIONS=${threads:+--threads $threads}" >worker.env
  [[ -z $memory ]] || printf '%s\n' '[Service]' "MemoryMax=$(worker_mib)M" >memory.conf
  [[ -z $tls ]] || credential levelmill-worker.service LEVELMILL_TLS_CA ca.pem
  cp -R . ../coordinator
  cd ../coordinator || exit
  cp "$deploy/systemd/levelmill-coordinator.service" "$secrets/token" .
  printf '%s\n' "LISTEN=${bind:-0.0.0.0}:$port" "HTTP=${bind:-0.0.0.0}:$http_port" >coordinator.env
  if [[ -n $tls ]]; then
    cp "$secrets"/{cert,key}.pem .
    credential levelmill-coordinator.service LEVELMILL_TLS_CERT cert.pem
    credential levelmill-coordinator.service LEVELMILL_TLS_KEY key.pem
  fi
)

# The last machines work first, so that the coordinator's is the last to be loaded.
works() { if (($1 >= ${#machines[@]} - ${workers:-${#machines[@]}})); then echo on; else echo off; fi; }

install_on() { send "$1" "$( (($2 == 0)) && echo coordinator || echo worker)" install "$(works "$2")"; }
scale_on() { send "$1" '' worker "$(works "$2")"; }
units_on() { send "$1" '' units; }
down_on() { send "$1" '' down "$([[ -n $purge ]] && echo purge || echo keep)"; }

cluster_status() { send "${machines[0]}" '' status "$url"; }

target_check() {
  ((${workers:-0} <= ${#machines[@]})) ||
    refuse "a host runs one worker, and $hosts has only ${#machines[@]}; add hosts, and run 'up'"
  ((port > 0 && http_port > 0)) || refuse "ssh needs ports other than 0"
  check "the first host's name" "$coordinator_host" '[A-Za-z0-9][A-Za-z0-9._-]*' 'given with --host'
  [[ $command != up ]] || find_binary
}

target_up() {
  pack
  on_each install_on
  rm -rf "$parcels"
  await "the coordinator" cluster_status
}

target_scale() { on_each scale_on; }

target_address() { echo "$coordinator_host:$([[ $1 == grpc ]] && echo "$port" || echo "$http_port")"; }

target_status() {
  local status=0
  on_each units_on || status=$?
  echo
  cluster_status
  return $status
}

target_logs() { send "${machines[0]}" '' logs; }

target_backup() { send "${machines[0]}" '' backup; }

target_restore() {
  mkdir -p "$parcels/restore"
  cat >"$parcels/restore/backup"
  send "${machines[0]}" restore restore
  rm -rf "$parcels"
}

target_down() { on_each down_on; }
