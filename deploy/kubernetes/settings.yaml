apiVersion: v1
kind: ConfigMap
metadata:
  name: iris
data:
  IRIS_RAY_ADDRESS: iris-head-svc:6379
  IRIS_SERVER__PUBLIC_URL: https://iris.bank.example
  IRIS_SERVER__HOSTS: '["iris", "iris.iris.svc"]'
  # Name the ingress controller's pods, or all clients share one limit on failed sign-ins.
  # IRIS_SERVER__TRUSTED_PROXIES: '["10.42.0.0/24"]'
  IRIS_TRACES__PAYLOAD_DAYS: "90"
