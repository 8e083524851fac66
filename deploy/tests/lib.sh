# shellcheck shell=bash
# What the deployment tests share. They run as root on Debian, and install what they lack.

set -euo pipefail

deploy=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
for name in LEVELMILL_{CLUSTER,COORDINATOR,REDIS,TOKEN,TOKEN_FILE,WORKER_TOKEN,TLS_CA}; do
  unset "$name"
done

# A test that starts something redefines this.
clean_up() { :; }
trap 'status=$?; set +e; clean_up "$status"; rm -rf --one-file-system "$scratch"; exit "$status"' EXIT
trap 'exit 130' INT TERM

step() { printf '\n== %s\n' "$*"; }

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

cluster() { "$deploy/levelmill-cluster" --state "$scratch/state" "$@"; }

# need COMMAND PACKAGE...
need() {
  command -v "$1" >/dev/null && return
  [[ $EUID == 0 ]] || fail "$1 is missing; install ${*:2}"
  apt-get update -qq || true # One source that is out of reach need not stop the others.
  DEBIAN_FRONTEND=noninteractive apt-get install -qqy -o DPkg::Lock::Timeout=120 \
    --no-install-recommends "${@:2}" >/dev/null
}

# need_conda COMMAND:PACKAGE... installs all the packages, for this run, if a command is missing.
need_conda() {
  local pair
  for pair in "$@"; do
    ! command -v "${pair%:*}" >/dev/null || continue
    command -v micromamba >/dev/null || fail "put ${*%:*} on PATH, or install micromamba"
    micromamba create --yes --quiet --prefix "$scratch/tools" --channel conda-forge "${@#*:}" >/dev/null
    PATH=$scratch/tools/bin:$PATH
    return
  done
}

# Sets $binary to a copy of LEVELMILL_BINARY, or of a fresh build.
find_binary() {
  binary=$scratch/levelmill
  if [[ -n ${LEVELMILL_BINARY:-} ]]; then
    cp "$LEVELMILL_BINARY" "$binary"
  else
    (cd "$deploy/.." && cargo build -p levelmill && cp "${CARGO_TARGET_DIR:-target}/debug/levelmill" "$binary")
  fi
}

# debian_root NAME PACKAGE,... prints the folder of a small system of this machine's release, so
# that a binary built here runs in it. With LEVELMILL_TEST_CACHE it is kept there between runs.
debian_root() {
  local root=${LEVELMILL_TEST_CACHE:-$scratch}/$1 release
  if [[ ! -e $root.done ]]; then
    need debootstrap debootstrap >&2
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    mkdir -p "$root"
    # Its mounts go with the namespace, however it ends.
    unshare --mount debootstrap --variant=minbase --include="$2" "$release" "$root" >"$root.log" 2>&1 ||
      fail "debootstrap: $(tail -n 5 "$root.log")"
    rm -rf "$root"/var/cache/apt/* "$root"/var/lib/apt/lists/* "$root"/usr/share/{doc,locale,man}
    touch "$root.done"
  fi
  echo "$root"
}

# eventually WHAT COMMAND...
eventually() {
  local end=$((SECONDS + 180))
  until "${@:2}" >"$scratch/attempt.log" 2>&1; do
    ((SECONDS < end)) || fail "waited in vain until $1: $(tail -n 5 "$scratch/attempt.log")"
    sleep 0.3
  done
}

# refused STATUS TEXT COMMAND...
refused() {
  local said status=0
  said=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $said == *"$2"* ]] || fail "${*:3}: wanted status $1 and '$2', got $status: $said"
}

# may_take PROCESS MIB checks the memory limit that a container's process sees.
may_take() {
  local groups=/proc/$1/root/sys/fs/cgroup limit
  limit=$(cat "$groups/memory.max" 2>/dev/null || cat "$groups/memory/memory.limit_in_bytes")
  [[ $limit == $(($2 << 20)) ]] || fail "the memory limit is $limit bytes, not $2 MiB"
}

# Points this shell's `levelmill` at the cluster.
connect() { eval "$(cluster env)"; }

# status_is JQ_CONDITION
status_is() { "$binary" status --json | jq -e "$1"; }

has_workers() { eventually "$1 workers are connected" status_is ".workers_connected == $1"; }

# The cluster must give a short spec the bytes that one process gives it.
makes_the_starter() {
  "$binary" init >"$scratch/starter.toml"
  "$binary" run "$scratch/starter.toml" --threads 1 --out "$scratch/starter-alone" >/dev/null
  starter=$(timeout 180 "$binary" submit "$scratch/starter.toml" --out "$scratch/starter")
  cmp "$scratch"/starter{-alone,}/campaign.json
}

still_has_the_starter() {
  rm -rf "$scratch/starter"
  "$binary" fetch "$starter" --out "$scratch/starter" >/dev/null
  cmp "$scratch"/starter{-alone,}/campaign.json
}

# Prints a spec that takes long enough to be disturbed.
long_spec() {
  cat <<'END'
name = "Under way"
seed = 11

[[chapter]]
name = "Ramp"
levels = 12
depth = [8, 16]

[[chapter]]
name = "Hunt"
levels = 3
depth = "deepest"
effort = 4000
END
}

# Makes $binary another file that does the same, as the next release might be.
alter_binary() { printf '\0' >>"$binary"; }
