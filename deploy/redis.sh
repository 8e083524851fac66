# shellcheck shell=bash
# Backups of a Redis in a container. The target defines in_redis, which runs a command there.

# Through a file, since on standard output redis-cli leaves a trailer that Redis will not load.
target_backup() {
  in_redis sh -ec 'cd /data; redis-cli --rdb backup.rdb >/dev/null 2>&1; cat backup.rdb; rm backup.rdb' </dev/null
}

# With appendonly on, Redis ignores dump.rdb, so the snapshot becomes the append-only file's base.
stage_snapshot() {
  in_redis sh -ec '
    rm -rf /data/restored && mkdir /data/restored && cd /data/restored
    cat >appendonly.aof.1.base.rdb
    redis-check-rdb appendonly.aof.1.base.rdb >/dev/null
    # It passes bytes after the end: the mark ff and a checksum.
    tail -c 9 appendonly.aof.1.base.rdb | od -An -tx1 -N1 | grep -q ff
    echo "file appendonly.aof.1.base.rdb seq 1 type b" >appendonly.aof.manifest
  ' || fail "that is no whole Redis snapshot; nothing was changed"
}

# Redis must be restarted next, with no coordinator writing in between.
adopt_snapshot() { in_redis sh -ec 'cd /data && rm -rf appendonlydir && mv restored appendonlydir'; }
