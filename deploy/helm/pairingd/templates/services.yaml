{{- $plain := empty (include "pairingd.tlsSecret" .) }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "pairingd.name" . }}
  labels: {{- include "pairingd.labels" . | nindent 4 }}
spec:
  selector: {{- include "pairingd.selector" . | nindent 4 }}
  ports:
    - {name: rest, port: 8080, targetPort: rest, appProtocol: {{ ternary "http" "https" $plain }}}
    {{- if and .Values.gateway.parentRefs (not (include "pairingd.isAuthority" .)) }}
    # Only for the Gateway, which goes to the endpoints itself.
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ ternary "kubernetes.io/h2c" "grpc" $plain }}}
    {{- end }}
{{- if not (include "pairingd.isAuthority" .) }}
---
# A cluster address would pin all the calls of a gRPC channel to one pod. This name resolves to
# every ready pod, so a channel with the round_robin policy balances each call.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "pairingd.name" . }}-pods
  labels: {{- include "pairingd.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "pairingd.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: admin, port: 8081, targetPort: admin}
{{- end }}
