# Needs the KubeRay operator, a PostgreSQL and a ClickHouse server, and the secrets that docs/deploying.md lists.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: iris
resources: [settings.yaml, ray.yaml, server.yaml, network.yaml]
