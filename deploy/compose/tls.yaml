# Goes on top of compose.yaml, for gRPC over TLS.

services:
  coordinator:
    environment:
      LEVELMILL_TLS_CERT: /run/secrets/cert.pem
      LEVELMILL_TLS_KEY: /run/secrets/key.pem
      # For the health check, which is a client.
      LEVELMILL_COORDINATOR: https://coordinator:7420
      LEVELMILL_TLS_CA: /run/secrets/ca.pem
    secrets: [ca.pem, cert.pem, key.pem]

  worker:
    environment:
      LEVELMILL_COORDINATOR: https://coordinator:7420
      LEVELMILL_TLS_CA: /run/secrets/ca.pem
    secrets: [ca.pem]

secrets:
  ca.pem: { file: "${LEVELMILL_SECRETS}/ca.pem" }
  cert.pem: { file: "${LEVELMILL_SECRETS}/cert.pem" }
  key.pem: { file: "${LEVELMILL_SECRETS}/key.pem" }
