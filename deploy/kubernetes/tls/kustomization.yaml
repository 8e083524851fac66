# gRPC over TLS. The secret also needs the keys ca.pem, cert.pem and key.pem.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment, name: coordinator }
    patch: |
      - { op: add, path: /spec/template/spec/volumes/0/secret/items/-, value: { key: cert.pem, path: cert.pem } }
      - { op: add, path: /spec/template/spec/volumes/0/secret/items/-, value: { key: key.pem, path: key.pem } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: LEVELMILL_TLS_CERT, value: /secrets/cert.pem } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: LEVELMILL_TLS_KEY, value: /secrets/key.pem } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: LEVELMILL_COORDINATOR, value: "https://coordinator:7420" } }
  - target: { kind: Deployment, name: worker }
    patch: |
      - { op: test, path: /spec/template/spec/containers/0/env/1/name, value: LEVELMILL_COORDINATOR }
      - { op: replace, path: /spec/template/spec/containers/0/env/1/value, value: "https://coordinator:7420" }
  # The coordinator is a client too, when `levelmill status` runs in its pod.
  - target: { kind: Deployment, name: coordinator|worker }
    patch: |
      - { op: add, path: /spec/template/spec/volumes/0/secret/items/-, value: { key: ca.pem, path: ca.pem } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: LEVELMILL_TLS_CA, value: /secrets/ca.pem } }
