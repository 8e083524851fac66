apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: { name: worker }
  pollingInterval: 10
  cooldownPeriod: 120
  minReplicaCount: 0
  maxReplicaCount: 16
  triggers:
    - type: metrics-api
      metadata:
        # KEDA asks from its own namespace, so an overlay for another than levelmill patches this.
        url: http://coordinator.levelmill.svc:7421/status.json
        valueLocation: backlog
        # The threads of one worker.
        targetValue: "1"
        authMode: bearer
      authenticationRef: { name: coordinator }
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: coordinator
spec:
  secretTargetRef:
    - { parameter: token, name: levelmill, key: token }
