{{- if not .Values.mlflow.artifacts.s3Uri }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "iosweep.metadata" (list . "artifacts") | nindent 2 }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.mlflow.artifacts.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: {requests: {storage: {{ .Values.mlflow.artifacts.storage }}}}
{{- end }}
