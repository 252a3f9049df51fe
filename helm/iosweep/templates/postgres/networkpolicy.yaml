{{- if and .Values.networkPolicy.enabled (not .Values.externalDatabase.existingSecret) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "iosweep.metadata" (list . "postgres") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "iosweep.selector" (list . "postgres") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 5432}]
      from:
        - podSelector:
            matchLabels: {{- include "iosweep.releaseSelector" . | nindent 14 }}
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [ray-head, mlflow, dashboard, nightly, test]
{{- end }}
