# Kueue's own manifests, with our image. The test cluster cannot serve its API of pending workloads.
resources: [config/default]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/image, value: "localhost/kueue:dev"}
      - {op: replace, path: /spec/template/spec/containers/0/imagePullPolicy, value: Never}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --feature-gates=VisibilityOnDemand=false}
  - target: {kind: APIService}
    patch: |
      {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: any}, $patch: delete}
