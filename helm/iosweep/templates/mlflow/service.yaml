apiVersion: v1
kind: Service
metadata: {{- include "iosweep.metadata" (list . "mlflow") | nindent 2 }}
spec:
  selector: {{- include "iosweep.selector" (list . "mlflow") | nindent 4 }}
  ports:
    - {name: http, port: 5000}
