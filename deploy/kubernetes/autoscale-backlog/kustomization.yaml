# Needs KEDA, and no Prometheus. It runs a thread for each unit of backlog, and none without work.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [autoscaler.yaml]
configurations: [references.yaml]
