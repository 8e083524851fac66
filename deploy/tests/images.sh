# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables.
# Stand-ins for the public images, made on the Docker engine, so that nothing is pulled.

name=levelmill-test-$$
daemon=''

start_docker() {
  need docker docker.io
  ! docker info >/dev/null 2>&1 || return 0
  need dockerd docker.io
  dockerd >"$scratch/dockerd.log" 2>&1 &
  daemon=$!
  eventually "Docker is up" docker info
}

# import TAG makes an image of the tar on standard input.
import() { docker import --change "LABEL levelmill.test=$name" - "$name:$1" >/dev/null; }

# Makes $name:debian, $name:runtime and $name:redis.
make_base_images() {
  local root
  root=$(debian_root redis redis-server)
  tar -C "$root" -c . | import debian
  # Like distroless: the C library, and no shell.
  (cd "$root" && tar -c lib* usr/lib*/{ld-*,*/{ld-*,libc.*,libm.*,libgcc_s.*}} --ignore-failed-read 2>/dev/null) |
    import runtime
  docker build -q -t "$name:redis" - <<END
FROM $name:debian
RUN mkdir /data && chown redis:redis /data
WORKDIR /data
END
}

# Leaves the engine as it was found.
remove_images() {
  # The label also finds the images that an upgrade left without a name.
  docker image prune --all --force --filter "label=levelmill.test=$name" >/dev/null
  [[ -z $daemon ]] || { kill "$daemon" && wait "$daemon"; }
}
