# The server is a Ray node too: the committer, the warehouse's client and the model gateway run beside it.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: iris
spec:
  serviceName: iris
  # A ledger has one server.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: iris}
  template:
    metadata:
      labels: {app.kubernetes.io/name: iris, app.kubernetes.io/part-of: iris}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise add variables that start with IRIS_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: iris
          image: iris-wot:0.1.0
          command:
            - sh
            - -c
            - >-
              env -u IRIS_LEDGER_URL -u IRIS_CLICKHOUSE_URL -u IRIS_MODEL_KEY
              ray start --address="$IRIS_RAY_ADDRESS" --node-ip-address="$POD_IP" --object-store-memory=268435456
              && exec iris serve --host 0.0.0.0 --port 8470
          envFrom:
            - configMapRef: {name: iris}
            - secretRef: {name: iris}
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - {name: RAY_AUTH_MODE, value: token}
            - name: RAY_AUTH_TOKEN
              valueFrom:
                secretKeyRef: {name: iris-ray, key: token}
          ports:
            - {name: http, containerPort: 8470}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          startupProbe:
            httpGet: &health {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe: {httpGet: *health, timeoutSeconds: 5}
          livenessProbe: {httpGet: *health, timeoutSeconds: 10, failureThreshold: 6}
          volumeMounts:
            - {name: home, mountPath: /var/lib/iris}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - name: shm
          emptyDir: {medium: Memory, sizeLimit: 512Mi}
  volumeClaimTemplates:
    - metadata: {name: home}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: iris
spec:
  selector: {app.kubernetes.io/name: iris}
  ports:
    - {name: http, port: 8470, targetPort: http}
