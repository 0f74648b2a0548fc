{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "pairingd.name" . }}
  labels:
    {{- merge (include "pairingd.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  # The alerts and the dashboard expect job="pairingd".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "pairingd.selector" . | nindent 6 }}
  endpoints:
    - port: {{ include "pairingd.isAuthority" . | empty | ternary "admin" "rest" }}
      interval: 15s
      {{- with include "pairingd.tlsSecret" . }}
      scheme: https
      tlsConfig:
        {{- if $.Values.tls.secret }}
        serverName: {{ required "scraping over TLS needs tls.serverName" $.Values.tls.serverName | quote }}
        {{- else }}
        serverName: {{ include "pairingd.name" $ }}
        {{- end }}
        ca:
          secret: {name: {{ quote . }}, key: ca.crt}
      {{- end }}
{{- end }}
