{{- if include "iosweep.makesPasswords" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "iosweep.metadata" (list . "passwords") | nindent 2 }}
rules:
  {{- /* Kubernetes cannot limit `create` to one name. It gives no way to read or replace a Secret. */}}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
{{- end }}
