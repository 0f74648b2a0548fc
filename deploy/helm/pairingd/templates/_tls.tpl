{{/* Not empty if the chart makes the certificate. An upgrade with --reuse-values may lack `endsElsewhere`. */}}
{{- define "pairingd.ownCertificate" -}}
{{- if and .Values.tls.secret .Values.tls.endsElsewhere }}
{{- fail "set only one of tls.secret and tls.endsElsewhere" }}
{{- else if not (or .Values.tls.secret .Values.tls.endsElsewhere) }}true{{ end }}
{{- end -}}

{{/* The Secret with the certificate, or nothing if TLS ends elsewhere. */}}
{{- define "pairingd.tlsSecret" -}}
{{- if include "pairingd.ownCertificate" . }}{{ include "pairingd.name" . }}-tls{{ else }}{{ .Values.tls.secret }}{{ end }}
{{- end -}}
