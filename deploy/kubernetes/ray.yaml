# The nodes that agents run on. They hold no state, and of the secrets only Ray's token.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: iris
spec:
  rayVersion: "2.61.0"
  headGroupSpec:
    rayStartParams:
      include-dashboard: "false"
      object-store-memory: "268435456"
    template: &node
      metadata:
        labels: {app.kubernetes.io/part-of: iris}
      spec:
        automountServiceAccountToken: false
        enableServiceLinks: false
        securityContext:
          runAsNonRoot: true
          runAsUser: 10001
          seccompProfile: {type: RuntimeDefault}
        containers:
          - name: ray
            image: iris-wot:0.1.0
            env:
              - {name: RAY_AUTH_MODE, value: token}
              - name: RAY_AUTH_TOKEN
                valueFrom:
                  secretKeyRef: {name: iris-ray, key: token}
            resources:
              requests: {cpu: "1", memory: 3Gi}
              limits: {cpu: "2", memory: 3Gi}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
            # KubeRay's own probes need Ray's dashboard, which is off.
            readinessProbe: &raylet
              exec:
                command: [sh, -c, "grep -qsx raylet /proc/[0-9]*/comm"]
              initialDelaySeconds: 10
              failureThreshold: 12
            livenessProbe: *raylet
  workerGroupSpecs:
    - groupName: agents
      replicas: 2
      minReplicas: 1
      maxReplicas: 8
      rayStartParams:
        object-store-memory: "268435456"
      template: *node
