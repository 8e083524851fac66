# shellcheck shell=bash disable=SC2154 # levelmill-cluster sets the variables.
# A coordinator job with the embedded store, and arrays of workers. The nodes must see the state folder.

workers=${workers:-2}
run=$state/slurm
export LEVELMILL_BINARY=$run/levelmill
[[ -z $tls ]] || export LEVELMILL_TLS_CA=$secrets/ca.pem

# jobs_of ROLE prints one id a line, those that have not started last.
jobs_of() {
  squeue --noheader --array --user "$(id -un)" --name "$name-$1" --format '%t %i' \
    --states PENDING,CONFIGURING,RUNNING,SUSPENDED | LC_ALL=C sort -r | cut -d ' ' -f 2
}

none_left() {
  local left
  left=$(squeue --noheader --user "$(id -un)" --name "$name-worker,$name-coordinator") && [[ -z $left ]]
}

stop_jobs() {
  scancel --user "$(id -un)" --name "$name-worker"
  scancel --user "$(id -un)" --name "$name-coordinator"
  await "Slurm" none_left
  rm -f "$run/address"
}

start_coordinator() {
  local secure=()
  [[ -z $tls ]] || secure=(--tls-cert "$secrets/cert.pem" --tls-key "$secrets/key.pem")
  sbatch --job-name "$name-coordinator" --chdir "$run" --output address --error coordinator.log \
    --open-mode append ${host:+--nodelist "$host"} "$deploy/slurm/coordinator.sbatch" \
    --listen "${bind:-0.0.0.0}:$port" --http "${bind:-0.0.0.0}:$http_port" --data data \
    --token-file "$secrets/token" --worker-token-file "$secrets/worker-token" \
    ${secure[@]+"${secure[@]}"} >&2
}

await_coordinator() {
  say "Waiting for the coordinator's job; Ctrl-C leaves it in the queue."
  until grep -qs '^dashboard on' "$run/address"; do
    [[ -n $(jobs_of coordinator) ]] || fail "the coordinator's job ended: $(tail -n 5 "$run/coordinator.log")"
    sleep 1
  done
}

# Prints the most tasks that the site allows in one array.
largest_array() {
  scontrol show config | awk '
    $1 == "MaxArraySize" { size = $3 }
    $1 == "SchedulerParameters" && sub(/.*max_array_tasks=/, "") { tasks = $0 + 0 }
    END { print tasks && tasks < size ? tasks : size + 0 }'
}

# start_workers COUNT
start_workers() {
  local address most left
  address=$(target_address grpc)
  most=$(largest_array)
  ((most > 0)) || fail "this Slurm allows no job arrays (MaxArraySize is 0)"
  for ((left = $1; left > 0; left -= most)); do
    # From 0, since an index too must be below MaxArraySize.
    sbatch --job-name "$name-worker" --array "0-$(((left < most ? left : most) - 1))" \
      --cpus-per-task "${threads:-1}" --mem "$(worker_mib)M" \
      --chdir "$run" --output 'logs/%A_%a.log' "$deploy/slurm/workers.sbatch" \
      --coordinator "$scheme://$address" --token-file "$secrets/worker-token" --exit-when-idle "$idle" >&2 ||
      fail "Slurm refused $left of the $workers workers"
  done
}

target_check() {
  need sbatch
  [[ -z $tls || -n $host ]] || refuse "the certificate must name the coordinator's node; give --host NODE"
  [[ $command != up ]] || find_binary
}

target_up() {
  local wanted running
  mkdir -p "$run/logs"
  wanted=$({ cat "$binary" && echo "$tls $host $bind $port $http_port $threads $memory $idle"; } | stamp)
  running=$(jobs_of coordinator)
  if [[ -z $running || $wanted != "$(cat "$run/stamp" 2>/dev/null)" ]]; then
    stop_jobs
    install -m 755 "$binary" "$LEVELMILL_BINARY"
    start_coordinator
    echo "$wanted" >"$run/stamp"
  fi
  await_coordinator
  target_scale
}

target_scale() {
  local tasks task count=0 surplus=()
  tasks=$(jobs_of worker)
  for task in $tasks; do
    ((++count <= workers)) || surplus+=("$task")
  done
  if ((count > workers)); then
    scancel "${surplus[@]}"
  elif ((count < workers)); then
    start_workers $((workers - count))
  fi
}

target_address() {
  local line=dashboard
  [[ $1 == http ]] || line=listening
  if [[ -z $(jobs_of coordinator) ]] || ! grep -qs "^$line on" "$run/address"; then
    fail "the coordinator is not running; run 'up'"
  fi
  echo "${host:-$(sed -n 's/^running on //p' "$run/address")}:$(sed -n "s/^$line on .*://p" "$run/address")"
}

target_status() {
  local address
  squeue --user "$(id -un)" --name "$name-coordinator,$name-worker" --format '%.14i %.28j %.10T %.11M %.11L %R'
  echo
  address=$(target_address grpc)
  "$LEVELMILL_BINARY" status --coordinator "$scheme://$address" --token-file "$secrets/token"
}

target_logs() { tail -n 200 "$run/coordinator.log"; }

must_be_down() { none_left || fail "the embedded store is copied only at rest; run 'down' first, and 'up' after"; }

target_backup() {
  must_be_down
  tar -czf - -C "$run" data
}

target_restore() {
  must_be_down
  rm -rf "$run/restored"
  mkdir -p "$run/restored"
  tar -xzf - -C "$run/restored" data || fail "that is no backup of an embedded store; nothing was changed"
  rm -rf "$run/data"
  mv "$run/restored/data" "$run/data"
}

target_down() { stop_jobs; }
