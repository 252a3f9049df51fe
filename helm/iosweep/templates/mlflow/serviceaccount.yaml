apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "iosweep.metadata" (list . "mlflow") | nindent 2 }}
  annotations: {{ toJson .Values.mlflow.serviceAccountAnnotations }}
automountServiceAccountToken: false
