#!/usr/bin/env bash
# Runs the Compose target on the Docker engine, from stand-in base images, so that nothing is pulled.
# A campaign must give the bytes of a lone process through scaling, a cut network and an upgrade.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/images.sh"

follower='' alone=''

clean_up() {
  for process in $follower $alone; do kill "$process" 2>/dev/null; done
  if [[ -e $scratch/state/settings ]]; then
    (($1 == 0)) || cluster logs
    cluster down --purge
  fi
  remove_images
}

containers() {
  docker ps -q --filter "label=com.docker.compose.project=$name" --filter "label=com.docker.compose.service=$1"
}

worker_process() { docker inspect --format '{{.State.Pid}}' "$(containers worker)"; }

dashboard() { curl --silent --show-error --noproxy '*' --fail "${@:2}" "$dashboard$1"; }

metric() { dashboard /metrics --user "any:$(<"$LEVELMILL_TOKEN_FILE")" | sed -n "s/^levelmill_$1 //p"; }

lost_a_lease() { (($(metric leases_lost_total) > 0)); }

# The ports are the engine's choice, and change whenever the coordinator's container starts.
up() {
  cluster up "$@" 2>&1 | tee "$scratch/up.log"
  dashboard=$(sed -n 's/^Dashboard: *\([^ ]*\).*/\1/p' "$scratch/up.log")
  connect
}

step "Tools and stand-in images"
start_docker
docker compose version >/dev/null 2>&1 || need docker-compose docker-compose
for tool in curl jq openssl; do need $tool $tool; done
find_binary
make_base_images

long_spec >"$scratch/spec.toml"
"$binary" run "$scratch/spec.toml" --threads 2 --out "$scratch/alone" >/dev/null 2>&1 &
alone=$!

step "Up"
up --name "$name" --workers 1 --port 0 --http-port 0 --binary "$binary" \
  --base-image "$name:runtime" --redis-image "$name:redis"
has_workers 1
may_take "$(worker_process)" 1024
for service in redis coordinator worker; do
  user=$(docker top "$(containers $service)" -o uid,pid | awk 'NR == 2 { print $1 }')
  ((user > 0)) || fail "$service runs as root"
done
settings=$(docker exec "$(containers redis)" redis-cli info)
[[ $settings == *aof_enabled:1* && $settings == *maxmemory_policy:noeviction* ]] || fail "Redis can lose data"
refused 4 token env -u LEVELMILL_TOKEN_FILE "$binary" status
refused 4 "workers' token" "$binary" status --token-file "$scratch/state/secrets/worker-token"
refused 22 401 dashboard /metrics
dashboard /healthz

step "Cut the only worker off in mid-run"
timeout 600 "$binary" submit "$scratch/spec.toml" --out "$scratch/cluster" >"$scratch/id" &
follower=$!
first=$(containers worker)
# A worker whose unit is done is idle for an instant, and would then lose nothing.
until eventually "work is under way" status_is '.workers[0] | .units_done > 0 and .units_held > 0' &&
  docker network disconnect "${name}_work" "$first" && status_is '.workers[0].units_held > 0'; do
  docker network connect "${name}_work" "$first"
done
eventually "its lease is lost" lost_a_lease
has_workers 0
(($(metric backlog) > 0)) || fail "no backlog while work waits"

step "Scale to 4, let it back, and scale to 1"
cluster scale 4
has_workers 3
docker network connect "${name}_work" "$first"
has_workers 4
cluster status
cluster scale 1
has_workers 1
[[ $(containers worker | wc -l) == 1 ]] || fail "workers are left over"
wait "$follower"
wait "$alone"
follower='' alone=''
cmp "$scratch"/{alone,cluster}/campaign.json
"$binary" verify "$scratch/cluster/campaign.json"
[[ $(metric backlog) == 0 ]] || fail "a backlog without work"

has_the_campaign() {
  rm -rf "$scratch/cluster"
  "$binary" fetch "$(<"$scratch/id")" --out "$scratch/cluster" >/dev/null
  cmp "$scratch"/{alone,cluster}/campaign.json
}

step "Upgrade, change the memory, and turn TLS on with an openssl that has LibreSSL's defaults"
mkdir "$scratch/libressl"
cat >"$scratch/libressl/openssl" <<END
#!/bin/sh
case "\$*" in
  *ec_param_enc* | *-sha256*) ;;
  genpkey*) set -- "\$@" -pkeyopt ec_param_enc:explicit ;;
  x509*) set -- "\$@" -sha1 ;;
esac
exec $(command -v openssl) "\$@"
END
chmod +x "$scratch/libressl/openssl"
# Such an authority must be replaced, too.
"$scratch/libressl/openssl" genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$scratch/state/secrets/ca.key"
before=$(containers coordinator)
alter_binary
PATH=$scratch/libressl:$PATH up --tls --memory 300MiB
may_take "$(worker_process)" 300
[[ $(containers coordinator) != "$before" && $LEVELMILL_COORDINATOR == https:* ]] || fail "nothing changed"
has_workers 1
has_the_campaign

step "Down and up keeps the campaign; a backup brings it back after it is deleted"
cluster down
[[ -z $(containers coordinator) ]] || fail "the coordinator still runs"
up
has_the_campaign
cluster backup "$scratch/backup.rdb"
"$binary" delete "$(<"$scratch/id")"
status_is '.jobs == []'
refused 4 "nothing was changed" cluster restore "$scratch/spec.toml"
cat "$scratch"/{backup.rdb,spec.toml} >"$scratch/padded.rdb"
refused 4 "nothing was changed" cluster restore "$scratch/padded.rdb"
cluster restore "$scratch/backup.rdb"
connect
has_the_campaign

cluster down --purge
[[ -z $(docker volume ls -q --filter "label=com.docker.compose.project=$name") ]] || fail "a volume is left"
step "Compose passed"
