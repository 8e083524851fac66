# shellcheck shell=bash disable=SC2154 # levelmill-cluster sets the variables.
# A cluster's tokens and certificates. What exists is kept, so deleting a file renews it.

make_secrets() {
  local secret
  need openssl
  mkdir -p "$secrets"
  chmod 700 "$secrets"
  for secret in token worker-token redis-password; do
    [[ -s $secrets/$secret ]] || openssl rand -hex 32 | tr -d '\n' >"$secrets/$secret"
  done
  echo "requirepass $(<"$secrets/redis-password")" >"$secrets/redis.conf"
  [[ -z $tls ]] || make_certificate
  # The folder guards them. A container sees single files, and reads them as another user.
  chmod 644 "$secrets"/*
}

# LibreSSL, which macOS has, otherwise spells out the curve's numbers, and levelmill cannot read that.
new_key() {
  openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -pkeyopt ec_param_enc:named_curve -out "$1"
}

spells_its_curve_out() { [[ $(openssl pkey -in "$1" -noout -text) == *"Field Type"* ]]; }

make_certificate() (
  cd "$secrets" || exit
  # Without the authority's key, the certificate is the operator's own.
  if [[ -e cert.pem && ! -e ca.key ]]; then
    [[ -e key.pem && -e ca.pem ]] || fail "beside $secrets/cert.pem, key.pem and ca.pem are needed"
    return
  fi
  if [[ ! -e ca.key ]] || spells_its_curve_out ca.key; then
    # A certificate from another authority is of no use.
    rm -f cert.pem
    new_key ca.key
    openssl req -x509 -new -sha256 -key ca.key -days 3650 -subj "/CN=$name authority" -out ca.pem -config <(
      printf '%s\n' '[req]' distinguished_name=dn x509_extensions=ca '[dn]' '[ca]' \
        basicConstraints=critical,CA:true keyUsage=critical,keyCertSign
    )
  fi
  names=DNS:localhost,IP:127.0.0.1,DNS:coordinator,DNS:coordinator.$name.svc
  public=${coordinator_host:-$host}
  if [[ $public =~ ^[0-9.]+$ ]]; then names+=,IP:$public; else names+=${public:+,DNS:$public}; fi
  [[ -e cert.pem && -e names && $(<names) == "$names" ]] && return
  new_key key.pem
  said=$(openssl req -new -sha256 -key key.pem -subj /CN=coordinator |
    openssl x509 -req -sha256 -CA ca.pem -CAkey ca.key -set_serial "0x$(openssl rand -hex 16)" -days 3650 \
      -extfile <(printf '%s\n' "subjectAltName=$names" extendedKeyUsage=serverAuth) -out cert.pem 2>&1) ||
    fail "cannot make the certificate: $said"
  echo "$names" >names
)

# A hash of standard input and the secrets: it changes when processes must be started anew.
stamp() { cat - "$secrets"/* | openssl dgst -sha256 -r | cut -c 1-16; }
