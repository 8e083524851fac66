#!/usr/bin/env bash
# Runs the Kubernetes target on a one-node cluster of its own, from stand-in base images.
# A campaign must give the bytes of a lone process through scaling and the death of each kind of pod.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

if [[ ${1:-} != inside ]]; then
  source "$(dirname "$0")/images.sh"
  source "$(dirname "$0")/cgroups.sh"
  node=''
  # shellcheck disable=SC2317 # The exit trap calls it.
  clean_up() {
    # Whatever runs in the namespaces ends with them.
    [[ -z $node ]] || { kill -KILL "$node" && wait "$node"; } 2>/dev/null
    (eventually "the node's processes have ended" remove_groups)
    remove_images
  }

  step "Tools and stand-in images"
  start_docker
  need containerd containerd
  need /usr/lib/cni/bridge containernetworking-plugins
  need ip iproute2
  for tool in iptables jq openssl; do need $tool $tool; done
  need_conda kube-apiserver:kubernetes-server=1.34 kubelet:kubernetes-node=1.34 kubectl:kubernetes-client \
    etcd:etcd coredns:coredns
  find_binary
  make_base_images
  printf '%s\n' "FROM $name:debian" 'ENTRYPOINT ["sleep", "infinity"]' | docker build -q -t "$name:pause" -
  mkdir "$scratch/image"
  cp "$deploy/Dockerfile" "$deploy"/../LICENSE-* "$binary" "$scratch/image"
  docker build -q -t "$name:1" -t "$name:2" --build-arg "RUNTIME_IMAGE=$name:runtime" --target prebuilt "$scratch/image"
  docker save --output "$scratch/images.tar" "$name":{pause,redis,1,2}

  make_groups "$name"
  # Only the node's own processes join the groups, and then see them as the root.
  enter="$(declare -p own && declare -f join_groups); join_groups && exec unshare --cgroup \"\$@\""
  LEVELMILL_BINARY=$binary TMPDIR=$scratch unshare --net --uts --ipc --pid --mount-proc --kill-child \
    bash -ec "$enter" bash "$0" inside "$name" "$scratch/images.tar" "${own[@]}" &
  node=$!
  wait "$node"
  node=''
  step "Kubernetes passed"
  exit
fi

source "$(dirname "$0")/node.sh"
images=$2

clean_up() {
  if (($1 != 0)); then
    tail -n 5 "$scratch"/{containerd,kubelet}.log
    kubectl get events --field-selector type=Warning | tail
    kubectl get pods
    cluster logs | tail
  fi
  # The files are removed outside, once their mounts have gone.
  exit "$1"
}

# pods ROLE prints the names of those that run.
pods() {
  kubectl get pods -l "app.kubernetes.io/name=levelmill-$1" --field-selector status.phase=Running \
    -o 'jsonpath={.items[*].metadata.name}'
}

# has_pods ROLE COUNT
has_pods() { (($(pods "$1" | wc -w) == $2)); }

# process_of POD prints the id of its container's process.
process_of() {
  local id
  id=$(kubectl get pod "$1" -o 'jsonpath={.status.containerStatuses[0].containerID}')
  ctr --namespace k8s.io tasks list | awk -v id="${id##*/}" '$1 == id { print $2 }'
}

# The command that ran last must have waited for the coordinator and its store.
is_ready() {
  kubectl exec deployment/coordinator -- levelmill status --json | jq -e '.store_problem == null' >/dev/null ||
    fail "the cluster is not ready"
  connect
  eventually "the port is forwarded" status_is true
}

# busy COUNT holds if that many workers, at least, are in the middle of a campaign.
busy() { status_is "[.workers[] | select(.units_held > 0)] | length >= $1"; }

# begin SEED starts a campaign, and follows it.
begin() {
  long_spec | sed "s/^seed = .*/seed = $1/; s/^effort = .*/effort = 12000/" >"$scratch/spec.toml"
  rm -rf "$scratch"/{alone,cluster}
  timeout 900 "$binary" submit "$scratch/spec.toml" --out "$scratch/cluster" >"$scratch/id" &
  follower=$!
  eventually "work is under way" status_is 'any(.jobs[]; .state == "running" and .chapters[0].found > 0)'
}

ends_as_it_would_alone() {
  "$binary" run "$scratch/spec.toml" --threads 1 --out "$scratch/alone" >/dev/null 2>&1
  wait "$follower"
  cmp "$scratch"/{alone,cluster}/campaign.json
}

has_the_campaign() {
  rm -rf "$scratch/cluster"
  "$binary" fetch "$(<"$scratch/id")" --out "$scratch/cluster" >/dev/null
  cmp "$scratch"/{alone,cluster}/campaign.json
}

step "A cluster of one node"
find_binary
start_node "$images:pause" "${@:3}"
# The node's two cores then hold the coordinator, Redis and three workers.
shrink_requests worker 300m
kubectl create namespace mill
kubectl label namespace mill pod-security.kubernetes.io/enforce=restricted
# A forward ends with its pod.
while :; do kubectl port-forward service/coordinator 7420 7421 || sleep 1; done >"$scratch/forward.log" 2>&1 &

step "Up with the wrong image for Redis, and then with the right one, whose disk comes late"
cluster up --name mill --target kubernetes --image "$images:1" --redis-image "$images:1" --no-wait
eventually "Redis has a pod" kubectl get pod redis-0
(sleep 30 && add_volume disk) &
cluster up --redis-image "$images:redis" 2>&1 | tee "$scratch/up.log"
grep -q "no metrics server" "$scratch/up.log" || fail "no word that the autoscaler cannot work"
is_ready
has_workers 1
status_is '.threads == 1'
may_take "$(process_of "$(pods worker)")" 1024
is pods 'all(.items[].status.containerStatuses[]; .restartCount == 0)'
[[ $(cluster logs) == *'"level"'* ]] || fail "no logs"

step "Kill the only worker in mid-run"
worker=$(pods worker)
process=$(process_of "$worker")
begin 1
kill -KILL "$process"
eventually "it is started again" kubectl wait "pod/$worker" --for 'jsonpath={.status.containerStatuses[0].restartCount}=1'
ends_as_it_would_alone

step "Scale past what the node holds in mid-run"
cluster up --autoscale off --workers 1
begin 2
cluster scale 6
eventually "the new workers help" busy 2
has_workers 3
cluster status | tee "$scratch/status.log"
grep -q Pending "$scratch/status.log" || fail "status hides the pods that wait"
ends_as_it_would_alone

step "Delete Redis's pod and the coordinator's in mid-run, while workers wait for their room"
begin 3
kubectl delete pod redis-0 "$(pods coordinator)"
eventually "the campaign goes on" busy 1
cluster scale 1
has_workers 1
ends_as_it_would_alone

step "On a full node, change the workers' memory; then upgrade, and turn TLS on"
cluster scale 3
has_workers 3
cluster up --memory 300MiB
kubectl rollout status --timeout 3m deployment/worker
eventually "the old pods have gone" has_pods worker 3
for worker in $(pods worker); do may_take "$(process_of "$worker")" 300; done
cluster up --image "$images:2" --tls
is_ready
# A worker from before knows no TLS.
has_workers 3
has_the_campaign

step "Down and up keeps the campaign; a backup brings it back after it is deleted"
cluster down
is pods,priorityclasses '[.items[].metadata.name | select(startswith("system-") | not)] == []'
cluster up
is_ready
has_the_campaign
cluster backup "$scratch/backup.rdb"
"$binary" delete "$(<"$scratch/id")"
status_is '.jobs | length == 2'
refused 4 "nothing was changed" cluster restore "$scratch/spec.toml"
# The coordinator leaves its room for a while, and waiting workers must not keep it.
cluster scale 8
cluster restore "$scratch/backup.rdb"
is_ready
has_the_campaign
has_workers 3

cluster down --purge
is pods,persistentvolumeclaims,secrets '.items == []'
