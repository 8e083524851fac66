apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: levelmill-worker
# Just below other pods. Far below, the cluster's autoscaler would add no node for a worker.
value: -1
preemptionPolicy: Never
