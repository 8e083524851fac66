# Workers give way to other pods. Without this, on a full cluster, a worker that waits for room
# takes the place of a coordinator or a Redis that is starting anew.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [class.yaml]
patches:
  - target: { kind: Deployment, name: worker }
    patch: |
      - { op: add, path: /spec/template/spec/priorityClassName, value: levelmill-worker }
