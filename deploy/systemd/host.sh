#!/bin/sh
# What runs as root on a lab machine, in a folder with the files that were sent along.
set -eu

ETC=/etc/levelmill
UNITS=/etc/systemd/system
DATA=/var/lib/private/levelmill

# put MODE FILE PLACE, or removes what is there if no such file was sent.
put() {
  if [ ! -e "$2" ]; then
    [ -e "$3" ] || return 0
    rm "$3"
  elif cmp -s "$2" "$3"; then
    return 0
  else
    install -D -m "$1" "$2" "$3.new"
    mv "$3.new" "$3"
  fi
  changed=yes
}

is_installed() { [ -e "$UNITS/levelmill-$1.service" ]; }

turn() {
  if [ "$2" = on ]; then
    systemctl --quiet enable --now "levelmill-$1"
  elif is_installed "$1"; then
    systemctl --quiet disable --now "levelmill-$1"
  fi
}

put_all() {
  changed=''
  put 755 levelmill /usr/local/bin/levelmill
  install -d -m 700 $ETC
  for file in token worker-token ca.pem cert.pem key.pem coordinator.env worker.env; do
    put 600 $file $ETC/$file
  done
  for unit in levelmill-coordinator.service levelmill-worker.service; do
    put 644 $unit $UNITS/$unit
    put 644 $unit.tls $UNITS/$unit.d/tls.conf
  done
  put 644 levelmill.slice $UNITS/levelmill.slice
  put 644 memory.conf $UNITS/levelmill-worker.service.d/memory.conf
  systemctl daemon-reload
}

# The store is copied at rest. Workers and followers wait for the coordinator meanwhile.
pause_coordinator() {
  systemctl --quiet is-active levelmill-coordinator || return 0
  trap 'systemctl start levelmill-coordinator' EXIT
  systemctl stop levelmill-coordinator
}

case $1 in
  install)
    # A binary for another processor or C library must not replace one that works.
    install -m 755 levelmill /usr/local/bin/levelmill.new
    /usr/local/bin/levelmill.new --version >/dev/null || broken=yes
    rm /usr/local/bin/levelmill.new
    [ -z "${broken:-}" ] || { echo "the binary does not run here" >&2 && exit 1; }
    [ -e token ] || turn coordinator off
    put_all
    for role in coordinator worker; do
      if [ -n "$changed" ] && is_installed $role; then systemctl try-restart levelmill-$role; fi
    done
    [ ! -e token ] || turn coordinator on
    turn worker "$2"
    ;;
  worker) turn worker "$2" ;;
  units)
    for role in coordinator worker; do
      if is_installed $role; then echo "$role $(systemctl is-active levelmill-$role)"; fi
    done | paste -s -d ' ' -
    ;;
  status)
    [ ! -e $ETC/ca.pem ] || export LEVELMILL_TLS_CA=$ETC/ca.pem
    /usr/local/bin/levelmill status --coordinator "$2" --token-file $ETC/token
    ;;
  logs) journalctl --no-pager --lines 200 --unit levelmill-coordinator ;;
  backup)
    pause_coordinator
    tar -czf - -C $DATA levelmill-data
    ;;
  restore)
    tar -xzf backup levelmill-data || { echo "that is no backup; nothing was changed" >&2 && exit 1; }
    pause_coordinator
    rm -rf $DATA/levelmill-data
    chown -R --reference=$DATA levelmill-data
    mv levelmill-data $DATA
    ;;
  down)
    turn worker off
    turn coordinator off
    if [ "$2" = purge ]; then
      put_all
      rm -rf $ETC $DATA /var/lib/levelmill $UNITS/levelmill-coordinator.service.d $UNITS/levelmill-worker.service.d
    fi
    ;;
esac
