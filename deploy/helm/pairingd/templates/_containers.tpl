{{/* What the service's pod and an authority's have in common. */}}
{{- define "pairingd.pod" -}}
# A Service named pairingd would otherwise set PAIRINGD_PORT to a URL.
enableServiceLinks: false
automountServiceAccountToken: false
securityContext: {{ toJson .Values.podSecurityContext }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "pairingd.selector" . | nindent 8 }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end -}}

{{/* What all the containers have in common. */}}
{{- define "pairingd.container" -}}
image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
  {{- if .Values.fpga.f2Ring }}
  # The runtime's own profile forbids every write under /sys.
  appArmorProfile: {type: Unconfined}
  {{- end }}
{{- end -}}

{{/* The flags of `pairingd serve`, as a map of their variables. */}}
{{- define "pairingd.settings" -}}
PAIRINGD_ADMIN_PORT: 8081
PAIRINGD_THREADS: {{ .Values.threads }}
PAIRINGD_DRAIN_DELAY: {{ .Values.drain.delaySeconds }}
PAIRINGD_DRAIN_TIMEOUT: {{ .Values.drain.timeoutSeconds }}
{{- /* A pod sees its node's cards in sysfs, whether or not it was given any. */}}
PAIRINGD_DISCOVER: {{ not (empty .Values.fpga.resource) }}
{{- if or .Values.fpga.resource .Values.fpga.recordFolder }}
XDG_DATA_HOME: /card-records
{{- end }}
{{- if eq (not (empty .Values.keys.secret)) .Values.keys.disabled }}
{{- fail "set one of keys.secret and keys.disabled" }}
{{- else if .Values.keys.disabled }}
PAIRINGD_NO_AUTH: true
{{- /* Without keys, the service answers for stored data only under names that it was told. */}}
PAIRINGD_ALLOW_HOST: {{ compact (list (include "pairingd.hosts" .) .Values.gateway.restHostname) | join "," | quote }}
{{- else }}
PAIRINGD_API_KEYS: /secrets/keys/keys.json
{{- end }}
{{- if include "pairingd.tlsSecret" . }}
PAIRINGD_TLS_CERT: /secrets/tls/tls.crt
PAIRINGD_TLS_KEY: /secrets/tls/tls.key
{{- else }}
PAIRINGD_BEHIND_TLS_PROXY: true
{{- end }}
{{- with .Values.emulated.profiles }}
PAIRINGD_POLICY: cards-first
PAIRINGD_CARD: {{ range $index, $_ := . }}{{ if $index }},{{ end }}unix:/cards/{{ $index }}{{ end }}
{{- end }}
{{- end -}}

{{/* Helm reads every number as a float, and would write a large one as 1e+06. */}}
{{- define "pairingd.text" -}}
{{- kindIs "string" . | ternary . (toJson .) | quote -}}
{{- end -}}
