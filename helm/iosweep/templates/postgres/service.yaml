{{- if not .Values.externalDatabase.existingSecret }}
apiVersion: v1
kind: Service
metadata: {{- include "iosweep.metadata" (list . "postgres") | nindent 2 }}
spec:
  selector: {{- include "iosweep.selector" (list . "postgres") | nindent 4 }}
  ports:
    - {name: postgres, port: 5432}
{{- end }}
