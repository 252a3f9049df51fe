# The test cluster has two processors to hand out, and the tests do not wait long.
postgresql:
  storage: 2Gi
  resources:
    requests: {cpu: 50m, memory: 256Mi}
mlflow:
  artifacts: {storage: 1Gi}
  resources:
    requests: {cpu: 50m}
ray:
  head:
    resources:
      requests: {cpu: 100m, memory: 1Gi}
  workers:
    resources:
      requests: {cpu: 100m}
nightly:
  schedule: 0 0 29 2 * # only when a test asks
  resources:
    requests: {cpu: 100m}
submitters:
  - {kind: ServiceAccount, name: engineer}
networkPolicy:
  uiClients:
    - podSelector:
        matchLabels: {run: notebook}
