# shellcheck shell=bash source-path=SCRIPTDIR/.. disable=SC2154 # levelmill-cluster sets the variables.
# Redis, a coordinator and workers on one Docker engine.

source "$deploy/redis.sh"

workers=${workers:-2}
bind=${bind:-127.0.0.1}

compose() {
  local tool=(docker compose) files=(-f "$deploy/compose/compose.yaml")
  "${tool[@]}" version >/dev/null 2>&1 || tool=(docker-compose)
  need "${tool[0]}"
  [[ -z $tls ]] || files+=(-f "$deploy/compose/tls.yaml")
  LEVELMILL_IMAGE=${image:-$name:local} LEVELMILL_REDIS_IMAGE=$redis_image \
    LEVELMILL_SECRETS=$secrets LEVELMILL_SECRETS_STAMP=$(stamp </dev/null) \
    LEVELMILL_REDIS_PASSWORD=$(<"$secrets/redis-password") LEVELMILL_THREADS=${threads:-1} \
    LEVELMILL_MEMORY_LIMIT=$(worker_mib)m \
    LEVELMILL_BIND=$bind LEVELMILL_PORT=$port LEVELMILL_HTTP_PORT=$http_port \
    "${tool[@]}" -p "$name" "${files[@]}" "$@"
}

in_redis() { compose exec -T redis "$@"; }

cluster_status() { compose exec -T coordinator levelmill status </dev/null; }

build_image() {
  local build=(docker build -t "$name:local" ${base_image:+--build-arg "RUNTIME_IMAGE=$base_image"})
  if [[ -z $binary ]]; then
    "${build[@]}" -f "$deploy/Dockerfile" "$deploy/.."
  else
    mkdir -p "$state/compose"
    install -m 644 "$deploy/Dockerfile" "$deploy"/../LICENSE-* "$state/compose"
    install -m 755 "$binary" "$state/compose/levelmill"
    "${build[@]}" --quiet --target prebuilt "$state/compose"
    rm -r "$state/compose"
  fi
}

target_check() {
  need docker
  [[ $command != up || -z $binary || -n $image ]] || find_binary
}

target_up() {
  [[ -n $image ]] || build_image >&2
  compose up -d --scale "worker=$workers"
  await "the coordinator" cluster_status
}

target_scale() { compose up -d --no-deps --no-recreate --scale "worker=$workers" worker; }

target_address() {
  local published
  published=$(compose port coordinator "$([[ $1 == grpc ]] && echo 7420 || echo 7421)")
  [[ $published == *:[1-9]* ]] || fail "the coordinator is not running; run 'up'"
  echo "${host:-${bind/#0.0.0.0/127.0.0.1}}:${published##*:}"
}

target_status() {
  compose ps
  echo
  cluster_status
}

target_logs() { compose logs --no-color --tail 200 coordinator; }

target_restore() {
  stage_snapshot
  compose stop coordinator
  adopt_snapshot
  compose restart redis
  compose start coordinator
  await "the coordinator" cluster_status
}

target_down() { compose down ${purge:+--volumes}; }
