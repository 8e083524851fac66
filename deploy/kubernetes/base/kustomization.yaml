# An overlay adds the namespace, the image, and a secret named levelmill with the keys token,
# worker-token, redis-password and redis.conf. levelmill-cluster writes such an overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [redis.yaml, coordinator.yaml, worker.yaml]
