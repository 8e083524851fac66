# shellcheck shell=bash
# Control groups for a test's own machines, which each manage what is below theirs.

groups=()

# make_groups NAME sets $own to a new group in each hierarchy.
make_groups() {
  local controllers path parent
  own=()
  while IFS=: read -r _ controllers path; do
    if [[ -e /sys/fs/cgroup/cgroup.procs ]]; then
      # In version 2, a group that has processes cannot hand controllers down.
      parent=/sys/fs/cgroup
    else
      controllers=${controllers#name=}
      parent=/sys/fs/cgroup/${controllers:-unified}${path%/}
      [[ -d $parent ]] || continue
    fi
    mkdir "$parent/$1"
    own+=("$parent/$1") groups+=("$parent/$1")
    # A new cpuset of version 1 is empty, and takes no process.
    [[ $controllers != cpuset ]] || cp "$parent"/cpuset.{cpus,mems} "$parent/$1"
  done </proc/self/cgroup
}

# Moves this shell into them.
join_groups() {
  local group
  for group in "${own[@]}"; do echo $BASHPID >"$group/cgroup.procs"; done
}

remove_groups() { ((${#groups[@]} == 0)) || find "${groups[@]}" -depth -type d -delete; }
