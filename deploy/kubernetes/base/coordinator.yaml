apiVersion: apps/v1
kind: Deployment
metadata:
  name: coordinator
spec:
  replicas: 1
  # Two versions must not work on one store at once. Workers and followers wait out the gap.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: levelmill-coordinator }
  template:
    metadata:
      labels: { app.kubernetes.io/name: levelmill-coordinator }
      annotations: { kubectl.kubernetes.io/default-container: coordinator }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      # A coordinator that finds no Redis ends, and Kubernetes waits ever longer to start it again.
      initContainers:
        - name: await-redis
          image: redis:7.4-alpine
          command: [sh, -c, "trap exit TERM; until timeout 3 redis-cli -h redis ping | grep -q PONG; do sleep 1; done"]
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: { name: levelmill, key: redis-password }
          resources:
            requests: { cpu: 100m, memory: 32Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      containers:
        - name: coordinator
          image: levelmill
          args: [coordinator, --listen, "0.0.0.0:7420", --http, "0.0.0.0:7421"]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: levelmill, key: redis-password }
            - { name: LEVELMILL_REDIS, value: "redis://:$(REDIS_PASSWORD)@redis" }
            - { name: LEVELMILL_TOKEN_FILE, value: /secrets/token }
            - { name: LEVELMILL_WORKER_TOKEN_FILE, value: /secrets/worker-token }
            - { name: LEVELMILL_LOG_FORMAT, value: json }
          ports:
            - { name: grpc, containerPort: 7420 }
            - { name: http, containerPort: 7421 }
          # Not gRPC probes, which cannot speak TLS. And while Redis is down the coordinator must
          # stay in reach, to say so.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: "1", memory: 1Gi }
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
              - { key: token, path: token }
              - { key: worker-token, path: worker-token }
---
apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector: { app.kubernetes.io/name: levelmill-coordinator }
  ports:
    - { name: grpc, port: 7420, targetPort: grpc }
    - { name: http, port: 7421, targetPort: http }
