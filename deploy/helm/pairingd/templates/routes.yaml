{{- with .Values.gateway.parentRefs }}
{{- $name := include "pairingd.name" $ }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ $name }}
  labels: {{- include "pairingd.labels" $ | nindent 4 }}
spec:
  parentRefs: {{ toJson . }}
  hostnames: [{{ required "a Gateway needs gateway.restHostname" $.Values.gateway.restHostname | quote }}]
  rules:
    - backendRefs: [{name: {{ $name }}, port: 8080}]
      # A long batch is silent until it is done.
      timeouts: {request: 10m}
{{- if not (include "pairingd.isAuthority" $) }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata:
  name: {{ $name }}
  labels: {{- include "pairingd.labels" $ | nindent 4 }}
spec:
  parentRefs: {{ toJson . }}
  hostnames: [{{ required "a Gateway needs gateway.grpcHostname" $.Values.gateway.grpcHostname | quote }}]
  rules:
    - backendRefs: [{name: {{ $name }}, port: 50051}]
{{- /* An upgrade with --reuse-values may not have this value. */}}
{{- $wanted := dig "envoyPolicy" "auto" $.Values.gateway | toString }}
{{- $known := $.Capabilities.APIVersions.Has "gateway.envoyproxy.io/v1alpha1/BackendTrafficPolicy" }}
{{- if or (eq $wanted "true") (and (eq $wanted "auto") $known) }}
---
# A GRPCRoute has no timeouts of its own, and Envoy's default would end each call after 15 s.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "pairingd.labels" $ | nindent 4 }}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: GRPCRoute, name: {{ $name }}}]
  timeout:
    # No limit, since a stream may stay open. The caller's own deadline still holds.
    http: {requestTimeout: 0s}
{{- end }}
{{- end }}
{{- end }}
