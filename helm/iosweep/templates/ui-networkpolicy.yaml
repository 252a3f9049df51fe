{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "iosweep.metadata" (list . "ui") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "iosweep.releaseSelector" . | nindent 6 }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [mlflow, dashboard]}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 5000}, {port: 8050}]
      from:
        - podSelector:
            matchLabels: {{- include "iosweep.releaseSelector" . | nindent 14 }}
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [ray-head, nightly, test]}
        {{- with .Values.networkPolicy.uiClients }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
