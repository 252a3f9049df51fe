{{- if and .Values.nightly.enabled .Values.nightly.files }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "iosweep.metadata" (list . "nightly") | nindent 2 }}
data: {{- toYaml .Values.nightly.files | nindent 2 }}
{{- end }}
