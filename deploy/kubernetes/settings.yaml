apiVersion: v1
kind: ConfigMap
metadata:
  name: iris
data:
  IRIS_RAY_ADDRESS: iris-head-svc:6379
  IRIS_SERVER__PUBLIC_URL: https://iris.bank.example
  IRIS_SERVER__HOSTS: '["iris", "iris.iris.svc"]'
  IRIS_TRACES__PAYLOAD_DAYS: "90"
