{{- /* A port-forward ends in a pod, so clients reach an external database through this one. */ -}}
{{- if .Values.externalDatabase.existingSecret }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "iosweep.metadata" (list . "relay") | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "iosweep.selector" (list . "relay") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "iosweep.selector" (list . "relay") | nindent 8 }}
    spec:
      {{- include "iosweep.pod" (list . 1000) | nindent 6 }}
      {{- include "iosweep.placement" .Values | nindent 6 }}
      terminationGracePeriodSeconds: 1
      containers:
        - name: relay
          {{- include "iosweep.container" . | nindent 10 }}
          command: [python, -m, iosweep.cluster.relay]
          env:
            {{- include "iosweep.urlEnv" (list . "IOSWEEP_DATABASE_URL" "url") | nindent 12 }}
            {{- include "iosweep.urlEnv" (list . "MLFLOW_TRACKING_URI" "mlflow-url") | nindent 12 }}
          readinessProbe:
            exec: {command: [test, -e, /tmp/listening]}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 256Mi}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
{{- end }}
