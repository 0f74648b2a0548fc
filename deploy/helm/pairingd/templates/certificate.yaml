{{- if include "pairingd.ownCertificate" . }}
{{- $name := include "pairingd.name" . }}
{{- $secret := include "pairingd.tlsSecret" . }}
{{- /* An upgrade keeps the certificate, or every client would need the new CA. */}}
{{- $files := (lookup "v1" "Secret" .Release.Namespace $secret).data }}
{{- if not $files }}
{{- $ca := genCA (print $name " CA" | trunc 64) 3650 }}
{{- /* Loopback is for `kubectl port-forward`. The CA's key is not kept, so it signs nothing else. */}}
{{- $hosts := append (include "pairingd.hosts" . | splitList ",") "localhost" }}
{{- $leaf := genSignedCert $name (list "127.0.0.1") $hosts 3650 $ca }}
{{- $files = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $leaf.Cert) "tls.key" (b64enc $leaf.Key) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $secret }}
  labels: {{- include "pairingd.labels" . | nindent 4 }}
type: kubernetes.io/tls
data: {{ toJson $files }}
---
# Clients mount this, and so need no right to read the Secret.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-ca
  labels: {{- include "pairingd.labels" . | nindent 4 }}
data:
  ca.crt: {{ get $files "ca.crt" | b64dec | quote }}
{{- if .Values.gateway.parentRefs }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "pairingd.labels" . | nindent 4 }}
spec:
  targetRefs: [{group: "", kind: Service, name: {{ $name }}}]
  validation:
    hostname: {{ $name }}
    caCertificateRefs: [{group: "", kind: ConfigMap, name: {{ $name }}-ca}]
{{- end }}
{{- end }}
