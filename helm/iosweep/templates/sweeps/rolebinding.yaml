{{- if .Values.submitters }}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "iosweep.metadata" (list . "submitter") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "iosweep.name" . }}-submitter}
subjects: {{- toYaml .Values.submitters | nindent 2 }}
{{- end }}
