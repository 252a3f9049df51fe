{{- if include "iosweep.makesPasswords" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "iosweep.metadata" (list . "passwords") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "iosweep.name" . }}-passwords}
subjects:
  - {kind: ServiceAccount, name: {{ include "iosweep.name" . }}-mlflow, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
