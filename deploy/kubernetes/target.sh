# shellcheck shell=bash source-path=SCRIPTDIR/.. disable=SC2154 # levelmill-cluster sets the variables.
# The manifests beside this file, through an overlay that is written in the state folder.

source "$deploy/redis.sh"

workers=${workers:-2}
overlay=$state/kubernetes
OURS=app.kubernetes.io/part-of=levelmill

kube() { kubectl --context "$context" --namespace "$name" "$@"; }

in_redis() { kube exec -i redis-0 -- "$@"; }

has_keda() { [[ $(kube api-resources --api-group keda.sh -o name) == *scaledobjects* ]]; }

has_metrics() { kube get --raw /apis/metrics.k8s.io >/dev/null 2>&1; }

# A priority class belongs to no namespace, so the owner of one may have no right to it.
may_set_priority() { kube auth can-i --quiet --all-namespaces create priorityclasses; }

cluster_status() { kube exec deployment/coordinator -- levelmill status "$@"; }

# An autoscaler cannot have a ceiling of 0.
scaler() { if ((workers == 0)); then echo off; else echo "$autoscale"; fi; }

# patch KIND NAME PATH VALUE
patch() {
  cat <<END
  - target: { kind: $1, name: $2 }
    patch: '[{ "op": "add", "path": "$3", "value": $4 }]'
END
}

kustomization() {
  local cores=${threads:-1} components=${tls:+tls, } pod=/spec/template/spec/containers/0
  [[ -z $ranked ]] || components+='priority, '
  [[ $(scaler) == off ]] || components+=autoscale-$autoscale
  cat <<END
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: $name
labels:
  - pairs: { ${OURS/=/: } }
resources: [base]
components: [${components%, }]
secretGenerator:
  - name: levelmill
    files: [token, worker-token, redis-password, redis.conf${tls:+, ca.pem, cert.pem, key.pem}]
patches:
END
  patch Deployment 'coordinator|worker' $pod/image "\"$image\""
  patch StatefulSet redis $pod/image "\"$redis_image\""
  patch Deployment coordinator /spec/template/spec/initContainers/0/image "\"$redis_image\""
  if [[ -n $ranked ]]; then
    patch PriorityClass levelmill-worker /metadata/name "\"$name-worker\""
    patch Deployment worker /spec/template/spec/priorityClassName "\"$name-worker\""
  fi
  patch Deployment worker $pod/resources/requests/cpu "\"$cores\""
  patch Deployment worker $pod/resources/requests/memory "\"$(worker_mib)Mi\""
  patch Deployment worker $pod/resources/limits/memory "\"$(worker_mib)Mi\""
  case $(scaler) in
    off) patch Deployment worker /spec/replicas "$workers" ;;
    cpu) patch HorizontalPodAutoscaler worker /spec/maxReplicas "$workers" ;;
    backlog)
      patch ScaledObject worker /spec/maxReplicaCount "$workers"
      patch ScaledObject worker /spec/triggers/0/metadata/targetValue "\"$cores\""
      patch ScaledObject worker /spec/triggers/0/metadata/url \
        "\"http://coordinator.$name.svc:7421/status.json\""
      ;;
  esac
}

remove_keda_objects() { ! has_keda || kube delete scaledobject,triggerauthentication -l $OURS >&2; }

apply() {
  local ranked=yes
  if ! may_set_priority; then
    ranked=''
    say "warning: you may not create a priority class, so ask for no more workers than there is room for"
  fi
  [[ $(scaler) != cpu ]] || has_metrics ||
    say "warning: the cluster has no metrics server, so only one worker will run; see --autoscale"
  # kustomize reads nothing outside its folder.
  rm -rf "$overlay"
  mkdir -p "$overlay"
  cp -R "$deploy"/kubernetes/{base,priority,tls,autoscale-*} "$secrets"/* "$overlay"
  kustomization >"$overlay/kustomization.yaml"
  [[ $(scaler) == cpu ]] || kube delete --ignore-not-found horizontalpodautoscaler worker
  [[ $(scaler) == backlog ]] || remove_keda_objects
  kube apply -k "$overlay"
}

# A stateful set replaces no pod that is not ready, even when the change is what would mend it.
replace_stuck_redis() {
  local wanted
  kube wait statefulset/redis >/dev/null \
    --for "jsonpath={.status.observedGeneration}=$(kube get statefulset/redis -o 'jsonpath={.metadata.generation}')"
  wanted=$(kube get statefulset/redis -o 'jsonpath={.status.updateRevision}')
  kube delete pod -l "app.kubernetes.io/name=levelmill-redis,controller-revision-hash!=$wanted" >/dev/null
}

# The probes pass before the store is open, so only the coordinator can say that it is ready.
await_coordinator() {
  kube rollout status --timeout 10m statefulset/redis
  kube rollout status --timeout 10m deployment/coordinator
  await "the coordinator" has_its_store
}

has_its_store() {
  local said
  said=$(cluster_status --json) || return
  ! grep '"store_problem": *"' <<<"$said"
}

target_check() {
  need kubectl
  [[ -n $image ]] || refuse "kubernetes needs --image: build deploy/Dockerfile, and push it to your registry"
  # Remembered, so that a later command cannot reach another cluster.
  [[ -n $context ]] || context=$(kubectl config current-context) || fail "kubectl has no context"
  [[ $autoscale != backlog ]] || has_keda || fail "--autoscale backlog needs KEDA in the cluster"
}

target_up() {
  local found
  found=$(kube get namespace "$name" --ignore-not-found -o name)
  [[ -n $found ]] || kube create namespace "$name"
  apply
  if [[ -n $waits ]]; then
    replace_stuck_redis
    await_coordinator
  fi
  say "From outside, first run: kubectl --context $(printf %q "$context") -n $name port-forward service/coordinator $port:7420 $http_port:7421"
}

target_scale() { apply; }

target_address() { echo "${host:-127.0.0.1}:$([[ $1 == grpc ]] && echo "$port" || echo "$http_port")"; }

target_status() {
  kube get deployment,statefulset,horizontalpodautoscaler,pod
  echo
  cluster_status
}

target_logs() { kube logs --tail 200 deployment/coordinator; }

target_restore() {
  stage_snapshot
  kube scale --replicas 0 deployment/coordinator
  kube delete pod -l app.kubernetes.io/name=levelmill-coordinator
  adopt_snapshot
  kube delete pod redis-0
  kube scale --replicas 1 deployment/coordinator
  await_coordinator
}

target_down() {
  remove_keda_objects
  kube delete horizontalpodautoscaler,deployment,statefulset,service,networkpolicy,secret -l $OURS
  # Else the next `up` could start a coordinator beside one that is still stopping.
  kube delete pod -l 'app.kubernetes.io/name in (levelmill-coordinator, levelmill-redis, levelmill-worker)' >/dev/null
  ! may_set_priority || kubectl --context "$context" delete --ignore-not-found priorityclass "$name-worker"
  [[ -z $purge ]] || kube delete --ignore-not-found persistentvolumeclaim data-redis-0
}
