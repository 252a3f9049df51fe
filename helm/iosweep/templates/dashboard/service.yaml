{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: Service
metadata: {{- include "iosweep.metadata" (list . "dashboard") | nindent 2 }}
spec:
  selector: {{- include "iosweep.selector" (list . "dashboard") | nindent 4 }}
  ports:
    - {name: http, port: 8050}
{{- end }}
