{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "iosweep.metadata" (list . "closed") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "iosweep.releaseSelector" . | nindent 6 }}
  policyTypes: [Ingress]
{{- end }}
