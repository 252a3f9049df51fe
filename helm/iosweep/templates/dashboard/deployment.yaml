{{- if .Values.dashboard.enabled }}
{{- $hosts := include "iosweep.hostNames" (list . "dashboard") }}
{{- if and .Values.ingress.enabled .Values.ingress.dashboardHost }}
{{- $hosts = print $hosts "," .Values.ingress.dashboardHost }}
{{- end }}
{{- $health := "{path: /healthz, port: http, httpHeaders: [{name: Host, value: localhost}]}" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "iosweep.metadata" (list . "dashboard") | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "iosweep.selector" (list . "dashboard") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "iosweep.selector" (list . "dashboard") | nindent 8 }}
    spec:
      {{- include "iosweep.pod" (list . 1000) | nindent 6 }}
      {{- include "iosweep.placement" .Values | nindent 6 }}
      terminationGracePeriodSeconds: 10
      containers:
        - name: dashboard
          {{- include "iosweep.container" . | nindent 10 }}
          command: [iosweep, ui, --host, 0.0.0.0, --port, "8050", --allowed-hosts, {{ quote $hosts }}]
          env:
            {{- include "iosweep.scratchEnv" . | nindent 12 }}
            {{- include "iosweep.urlEnv" (list . "IOSWEEP_DATABASE_URL" "reader-url") | nindent 12 }}
            {{- include "iosweep.passwordEnv" (list . "reader-password") | nindent 12 }}
            - {name: IOSWEEP_MLFLOW_URL, value: {{ include "iosweep.mlflowPublicUrl" . | quote }}}
            - {name: IOSWEEP_MIGRATE, value: "0"}
          ports:
            - {name: http, containerPort: 8050}
          startupProbe:
            httpGet: {{ $health }}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          readinessProbe:
            httpGet: {{ $health }}
            timeoutSeconds: 10
          livenessProbe:
            httpGet: {{ $health }}
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 6
          resources: {{- toYaml .Values.dashboard.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
{{- end }}
