{{- /* What `iosweep --namespace` reads to find this release and to submit to it. */ -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "iosweep.metadata" (list . "release") | nindent 2 }}
data:
  format: "1"
  database: {{ empty .Values.externalDatabase.existingSecret | ternary "own" "external" }}
  secret: {{ .Values.externalDatabase.existingSecret | default (include "iosweep.passwordSecret" .) | quote }}
  patienceSeconds: "{{ int64 .Values.ray.patienceSeconds }}"
  rayJob: {{ include "iosweep.rayJob" . | fromYaml | toJson | quote }}
