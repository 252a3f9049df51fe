apiVersion: v1
kind: Pod
metadata:
  {{- include "iosweep.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "iosweep.pod" (list . 1000) | nindent 2 }}
  {{- include "iosweep.placement" .Values | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "iosweep.container" . | nindent 6 }}
      {{- /* A new pod may have to wait a moment until the network policies admit it. */}}
      command:
        - bash
        - -ec
        - |
          check() {
            local what=$1; shift
            until "$@" >/dev/null; do ((SECONDS < 60)); sleep 2; done
            echo "ok: $what"
          }
          get() { python -c 'import sys, urllib.request; urllib.request.urlopen(sys.argv[1], timeout=20)' "$1"; }
          check "the store" iosweep list
          check MLflow get "$IOSWEEP_MLFLOW_URL/api/2.0/mlflow/experiments/search?max_results=1"
          {{- if .Values.dashboard.enabled }}
          check "the dashboard" get http://{{ include "iosweep.name" . }}-dashboard:8050/sweeps.csv
          {{- end }}
      env: {{- include "iosweep.driverEnv" . | nindent 8 }}
      resources:
        requests: {cpu: 50m, memory: 128Mi}
        limits: {memory: 512Mi}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
  volumes:
    - {name: tmp, emptyDir: {}}
