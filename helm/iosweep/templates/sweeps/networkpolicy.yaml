{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "iosweep.metadata" (list . "ray") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "iosweep.releaseSelector" . | nindent 6 }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [ray-head, ray-worker]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "iosweep.releaseSelector" . | nindent 14 }}
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [ray-head, ray-worker]}
    - ports: [{port: 8265}]
      from:
        - podSelector:
            matchLabels: {{- include "iosweep.selector" (list . "ray-submitter") | nindent 14 }}
        {{- toYaml .Values.networkPolicy.operator | nindent 8 }}
{{- end }}
