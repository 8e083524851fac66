# No replicas: an autoscaler or the overlay decides. No probes: a worker listens on no port, and
# the coordinator gives a hung one's units to others.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  # On a full cluster, a new worker has no room until an old one has gone.
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 100% }
  selector:
    matchLabels: { app.kubernetes.io/name: levelmill-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: levelmill-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 10
      containers:
        - name: worker
          image: levelmill
          args: [worker, --threads, $(THREADS)]
          env:
            - name: THREADS
              valueFrom:
                resourceFieldRef: { resource: requests.cpu }
            - { name: LEVELMILL_COORDINATOR, value: "http://coordinator:7420" }
            - { name: LEVELMILL_TOKEN_FILE, value: /secrets/worker-token }
            - { name: LEVELMILL_LOG_FORMAT, value: json }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            # The worker takes its budget from this, so the node must really have it.
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /secrets, readOnly: true }
      volumes:
        - name: secrets
          secret:
            secretName: levelmill
            items:
              - { key: worker-token, path: worker-token }
