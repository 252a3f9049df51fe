{{- if .Values.ingress.enabled }}
{{- $ingress := .Values.ingress }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "iosweep.metadata" (list . "ui") | nindent 2 }}
  annotations: {{ merge (dict) $ingress.authAnnotations $ingress.annotations | toJson }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - secretName: {{ quote . }}
      hosts: {{ list $ingress.dashboardHost $ingress.mlflowHost | compact | toJson }}
  {{- end }}
  rules:
    {{- range $component, $host := dict "dashboard" $ingress.dashboardHost "mlflow" $ingress.mlflowHost }}
    {{- if $host }}
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "iosweep.name" $ }}-{{ $component }}, port: {name: http}}
    {{- end }}
    {{- end }}
{{- end }}
