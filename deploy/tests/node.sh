# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2154 # lib.sh sets the variables.
# A Kubernetes cluster of one node, with its own containerd. The caller has new namespaces of every
# kind but the user's, so that nothing here reaches the machine's own engine, network or settings.

source "$(dirname "$0")/api-server.sh"

# Only the namespace has these addresses, and it has no way out.
NODE=10.244.0.1
PODS=10.244.0.0/24

# start NAME COMMAND...
start() { "${@:2}" >"$scratch/$1.log" 2>&1 & }

# cover FILE TEXT
cover() {
  local copy
  copy=$(mktemp -p "$scratch")
  echo "$2" >"$copy"
  mount --bind "$copy" "$1"
}

# own_cgroups GROUP... makes each the root of its hierarchy.
own_cgroups() {
  local group
  for group in "$@"; do mount --bind "$group" "$(findmnt --noheadings --output TARGET --target "$group" | tail -n 1)"; done
  [[ -e /sys/fs/cgroup/cgroup.procs ]] || return 0
  # In version 2, a group that has processes cannot hand controllers down.
  mkdir /sys/fs/cgroup/node
  echo $$ >/sys/fs/cgroup/node/cgroup.procs
  sed 's/[a-z_]\+/+&/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
}

hide_the_machine() {
  local folder setting
  # Some paths in these are fixed.
  for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done
  # No namespace holds these, and the kubelet would set them for the whole machine.
  for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops} kernel/keys/root_max{keys,bytes}; do
    [[ ! -e /proc/sys/$setting ]] || cover "/proc/sys/$setting" "$(<"/proc/sys/$setting")"
  done
  mount --make-rshared /
  hostname node
}

make_network() {
  ip link set lo up
  ip link add pods type bridge
  ip address add $NODE/24 dev pods
  ip link set pods up
  # A service's answer must pass the rules that chose its pod.
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
  mkdir "$scratch/cni"
  cat >"$scratch/cni/pods.conflist" <<END
{ "cniVersion": "1.0.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "pods", "isDefaultGateway": true, "hairpinMode": true,
  "ipam": { "type": "host-local", "subnet": "$PODS" } }] }
END
}

# start_containerd PAUSE_IMAGE ARCHIVE
start_containerd() {
  cat >"$scratch/containerd.toml" <<END
version = 2
root = "$scratch/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$1"
# Root in a container or a small virtual machine may not lower the score.
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$scratch/cni" }
END
  start containerd containerd --config "$scratch/containerd.toml"
  eventually "containerd is up" ctr version
  ctr --namespace k8s.io images import "$2" >/dev/null
}

start_kubelet() {
  cat >"$scratch/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $NODE
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
clusterDNS: [$NODE]
clusterDomain: cluster.local
resolvConf: ""
failSwapOn: false
failCgroupV1: false
oomScoreAdj: 0
# Two cores on any machine, so that a test can fill the node.
systemReserved: { cpu: "$(($(getconf _NPROCESSORS_ONLN) - 2))" }
volumePluginDir: $scratch/volume-plugins
# The images cannot be pulled again, and the disk's other users are not this node's concern.
imageGCHighThresholdPercent: 100
evictionHard: { memory.available: 100Mi }
END
  start kubelet kubelet --config "$scratch/kubelet.yaml" --kubeconfig "$KUBECONFIG" \
    --root-dir "$scratch/kubelet" --node-ip $NODE
}

start_dns() {
  cat >"$scratch/Corefile" <<END
. {
  bind $NODE
  kubernetes cluster.local {
    kubeconfig $KUBECONFIG test
  }
}
END
  start dns coredns -conf "$scratch/Corefile"
}

# add_volume NAME makes an empty disk that one claim can take.
add_volume() {
  mkdir "$scratch/$1"
  kubectl apply -f - <<END
apiVersion: v1
kind: PersistentVolume
metadata: { name: $1 }
spec:
  capacity: { storage: 5Gi }
  accessModes: [ReadWriteOnce]
  local: { path: $scratch/$1 }
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{ key: kubernetes.io/hostname, operator: Exists }]
END
}

# shrink_requests CONTAINER CPU makes new pods of that container ask for less, as if the node were larger.
shrink_requests() {
  kubectl apply -f - <<END
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: { name: $1 }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }]
  matchConditions: [{ name: container, expression: "object.spec.containers[0].name == '$1'" }]
  reinvocationPolicy: Never
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'replace', path: '/spec/containers/0/resources/requests/cpu', value: '$2'}]"
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: { name: $1 }
spec: { policyName: $1 }
END
}

# start_node PAUSE_IMAGE ARCHIVE GROUP...
start_node() {
  local options=(--leader-elect=false --secure-port 0 --kubeconfig "$scratch/kubeconfig")
  own_cgroups "${@:3}"
  hide_the_machine
  make_network
  start_containerd "$1" "$2"
  start_api_server $NODE --feature-gates MutatingAdmissionPolicy=true \
    --runtime-config admissionregistration.k8s.io/v1beta1=true
  start controllers kube-controller-manager "${options[@]}" --flex-volume-plugin-dir "$scratch/volume-plugins" \
    --root-ca-file "$scratch/apiserver.crt" --service-account-private-key-file "$scratch/accounts.key"
  start scheduler kube-scheduler "${options[@]}"
  start_kubelet
  start_dns
  eventually "the node is ready" kubectl wait --for condition=Ready node/node
  # The size of the table of connections is the whole machine's too.
  start proxy kube-proxy --kubeconfig "$KUBECONFIG" --cluster-cidr $PODS --conntrack-max-per-core 0 --oom-score-adj 0
}
