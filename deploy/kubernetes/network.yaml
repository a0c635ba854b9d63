# Whoever reaches Ray's ports with its token can run code, so only IRIS's own pods reach them.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: iris
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: iris}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/part-of: iris}
    - ports:
        - {port: 8470}
