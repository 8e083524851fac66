#!/usr/bin/env bash
# Checks what needs no cluster: the scripts, the units, the script's refusals, and the Kubernetes
# target against a real API server that has no nodes. So objects are admitted; kubernetes.sh runs pods.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/api-server.sh"

if [[ ${1:-} != inside ]]; then
  need shellcheck shellcheck
  need systemd-analyze systemd
  need ssh openssh-client
  need ip iproute2
  for tool in jq openssl; do need $tool $tool; done

  step "Scripts"
  (cd "$deploy" && shellcheck -x levelmill-cluster ./*.sh ./*/*.sh slurm/*.sbatch)

  step "systemd units"
  # The program that they start must exist, and any will do.
  for unit in "$deploy"/systemd/*.service; do
    sed 's|/usr/local/bin/levelmill|/bin/true|' "$unit" >"$scratch/${unit##*/}"
  done
  cp "$deploy"/systemd/*.slice "$scratch"
  # It only warns of an unknown key.
  said=$(systemd-analyze verify "$scratch"/*.{service,slice} 2>&1) || fail "$said"
  [[ $said != *levelmill* ]] || fail "$said"

  step "Refusals"
  refused 2 Usage cluster
  refused 2 "run 'up' first" cluster status
  refused 2 "--wrokers is no option" cluster up --wrokers 2
  refused 2 "must be a whole number" cluster up --workers many
  refused 2 "compose, kubernetes, slurm or ssh" cluster up --target cloud
  refused 2 "a size such as" cluster up --memory 2000
  refused 2 "at least 128MiB" cluster up --memory 2MiB
  refused 2 "goes with 'up'" cluster scale 2 --threads 4
  refused 2 "holds other files" cluster up --state "$scratch"
  echo '-v' >"$scratch/hosts"
  refused 2 "must be [USER@]HOST" cluster up --target ssh --hosts "$scratch/hosts"
  [[ ! -e $scratch/state ]] || fail "a refused command left state behind"

  step "Kubernetes"
  need_conda kube-apiserver:kubernetes-server kubectl:kubernetes-client etcd:etcd
  unshare --net --pid --mount-proc --kill-child "$0" inside
  step "Validation passed"
  exit
fi

clean_up() { (($1 == 0)) || tail -n 5 "$scratch"/{etcd,api}.log; }

ip link set lo up
# The address is only written down, and may not be a loopback one.
start_api_server 192.0.2.1

quietly() {
  local said
  said=$("$@" 2>&1) || fail "$said"
  [[ $said != *Warning* ]] || fail "$said"
}

# Every key that a pod reads must be in the secret that it names.
secrets_resolve() {
  local wanted secret key
  wanted=$(kubectl get deployment,statefulset -o json | jq -er '.. | objects |
    (.secretKeyRef // empty | "\(.name) \(.key)"), (.secret // empty | "\(.secretName) \(.items[].key)")')
  while read -r secret key; do is "secret/$secret" ".data[\"$key\"] | length > 0"; done <<<"$wanted"
}

kubectl create namespace mill
kubectl label namespace mill pod-security.kubernetes.io/warn=restricted
refused 2 "needs --image" cluster up --name mill --target kubernetes
quietly cluster up --name mill --target kubernetes --image registry.example/levelmill:1 --threads 4 --no-wait
secrets_resolve
is deployment/worker '.spec.template.spec.containers[0] | .image == "registry.example/levelmill:1" and .resources.requests.cpu == "4"'
is deployment/worker '[.spec.template.spec.volumes[].secret.items[].key] == ["worker-token"]'
is deployment/worker '.spec.template.spec.containers[0].resources | .requests.memory == "2Gi" and .limits.memory == "2Gi"'
is "priorityclass/$(kubectl get deployment/worker -o 'jsonpath={..priorityClassName}')" '.metadata.name == "mill-worker"'
quietly cluster scale 40
is hpa/worker '.spec.maxReplicas == 40'

quietly cluster up --autoscale off --tls --memory 3GiB --no-wait
secrets_resolve
is deployment/worker '.spec.template.spec.containers[0].resources | .requests.memory == "3Gi" and .limits.memory == "3Gi"'
is hpa '.items == []'
is deployment/worker '.spec.replicas == 40 and any(.spec.template.spec.containers[0].env[]; .value == "https://coordinator:7420")'

refused 4 "needs KEDA" cluster up --autoscale backlog --no-wait
# Stand-ins for KEDA's two kinds, which take any fields.
for kind in ScaledObject TriggerAuthentication; do
  kubectl apply -f - <<END
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: ${kind,,}s.keda.sh }
spec:
  group: keda.sh
  scope: Namespaced
  names: { kind: $kind, plural: ${kind,,}s }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
END
done
eventually "the kinds are known" kubectl get scaledobjects,triggerauthentications
quietly cluster up --autoscale backlog --no-wait
is scaledobject/worker '.spec | .maxReplicaCount == 40 and (.triggers[0].metadata | .targetValue == "4" and (.url | contains(".mill.svc")))'
is "secret/$(kubectl get triggerauthentication coordinator -o 'jsonpath={.spec.secretTargetRef[0].name}')" .data.token

quietly cluster down --purge
is deployment,statefulset,service,secret,networkpolicy,scaledobject,triggerauthentication '.items == []'

# Someone who owns one namespace, and nothing of the cluster's.
kubectl create serviceaccount owner
kubectl create rolebinding owner --clusterrole cluster-admin --serviceaccount mill:owner
kubectl config set-credentials owner --token "$(kubectl create token owner)"
kubectl config set-context owner --cluster test --user owner
refused 0 "may not create a priority class" \
  cluster up --name mill --target kubernetes --context owner --image registry.example/levelmill:1 --no-wait
is deployment/worker '.spec.template.spec.priorityClassName == null'
quietly cluster down --purge
