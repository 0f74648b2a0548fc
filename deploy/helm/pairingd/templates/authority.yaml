{{- if include "pairingd.isAuthority" . }}
{{- $authority := .Values.authority }}
{{- $name := include "pairingd.name" . }}
{{- $tls := include "pairingd.tlsSecret" . }}
{{- $scheme := $tls | empty | ternary "HTTP" "HTTPS" }}
{{- if .Values.autoscaling.enabled }}
{{- fail "autoscaling is for the pairing service, not an authority" }}
{{- end }}
{{- $env := dict
  "PAIRINGD_PORT" 8080
  "PAIRINGD_AUTHORITY" "/secrets/authority/authority.json"
  "PAIRINGD_SHARE" "/secrets/authority/share.key"
  "PAIRINGD_ISSUER" (required "an authority needs authority.issuer" $authority.issuer)
  "PAIRINGD_AUDIENCE" (required "an authority needs authority.audience" $authority.audience) }}
{{- if $authority.hasClientSecret }}
{{- $_ := set $env "PAIRINGD_CLIENT_SECRET_FILE" "/secrets/authority/client-secret" }}
{{- end }}
{{- if $tls }}
{{- $env = merge $env (dict "PAIRINGD_TLS_CERT" "/secrets/tls/tls.crt" "PAIRINGD_TLS_KEY" "/secrets/tls/tls.key") }}
{{- else }}
{{- $_ := set $env "PAIRINGD_BEHIND_TLS_PROXY" true }}
{{- end }}
{{- $secrets := dict "authority" $authority.secret }}
{{- with $tls }}{{ $_ := set $secrets "tls" . }}{{ end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "pairingd.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "pairingd.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "pairingd.labels" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "pairingd.pod" . | nindent 6 }}
      containers:
        - name: authority
          {{- include "pairingd.container" . | nindent 10 }}
          args: [authority, serve]
          env:
            {{- range $variable, $value := mergeOverwrite $env .Values.env }}
            - {name: {{ $variable }}, value: {{ include "pairingd.text" $value }}}
            {{- end }}
          ports:
            - {name: rest, containerPort: 8080}
          resources: {{ toJson $authority.resources }}
          startupProbe:
            httpGet: {path: /healthz, port: rest, scheme: {{ $scheme }}}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: rest, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: rest, scheme: {{ $scheme }}}
            timeoutSeconds: 15
          volumeMounts:
            {{- range $volume, $_ := $secrets }}
            - {name: {{ $volume }}, mountPath: /secrets/{{ $volume }}, readOnly: true}
            {{- end }}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- range $volume, $secret := $secrets }}
        - name: {{ $volume }}
          secret: {secretName: {{ quote $secret }}, defaultMode: 288} # 0440
        {{- end }}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
