# Needs only the metrics server: a worker uses its cores fully while there is work, and else not at all.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [autoscaler.yaml]
