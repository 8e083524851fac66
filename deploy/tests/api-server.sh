# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables.
# A Kubernetes API server on loopback, for a test that has its own network and process namespaces.

# start_api_server ADVERTISED_ADDRESS OPTION... also points kubectl at it, in the namespace mill.
start_api_server() {
  local token
  etcd --data-dir "$scratch/etcd" --unsafe-no-fsync >"$scratch/etcd.log" 2>&1 &
  openssl genrsa -out "$scratch/accounts.key" 2048
  token=$(openssl rand -hex 16)
  echo "$token,admin,1,system:masters" >"$scratch/tokens.csv"
  kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --cert-dir "$scratch" \
    --advertise-address "$1" --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
    --kubelet-preferred-address-types InternalIP --authorization-mode RBAC "${@:2}" \
    --token-auth-file "$scratch/tokens.csv" --service-account-issuer https://localhost \
    --service-account-{key,signing-key}-file="$scratch/accounts.key" >"$scratch/api.log" 2>&1 &
  export KUBECONFIG=$scratch/kubeconfig KUBECACHEDIR=$scratch/cache
  {
    kubectl config set-cluster test --server https://127.0.0.1:6443 --insecure-skip-tls-verify
    kubectl config set-credentials test --token "$token"
    kubectl config set-context test --cluster test --user test --namespace mill
    kubectl config use-context test
  } >/dev/null
  eventually "the API server is ready" kubectl get --raw /readyz
}

# is OBJECT JQ_CONDITION
is() { kubectl get "$1" -o json | jq -e "$2" >/dev/null || fail "$1 lacks $2"; }
