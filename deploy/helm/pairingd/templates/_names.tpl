{{/* Short enough for a Service's name with a suffix. */}}
{{- define "pairingd.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-pairingd") (contains "pairingd" .Release.Name) -}}
{{- $name | trunc 57 | trimSuffix "-" -}}
{{- end -}}

{{/* Not empty if this release is one server of an authority. An upgrade with --reuse-values may lack the value. */}}
{{- define "pairingd.isAuthority" -}}
{{- if (.Values.authority | default dict).secret }}true{{ end }}
{{- end -}}

{{- define "pairingd.selector" -}}
app.kubernetes.io/name: pairingd{{ if include "pairingd.isAuthority" . }}-authority{{ end }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "pairingd.labels" -}}
{{ include "pairingd.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Every name by which the cluster reaches the two Services, with commas between them. */}}
{{- define "pairingd.hosts" -}}
{{- $hosts := list }}
{{- $namespace := .Release.Namespace }}
{{- $domain := .Values.clusterDomain | default "cluster.local" }}
{{- range $service := list (include "pairingd.name" .) (print (include "pairingd.name" .) "-pods") }}
{{- range list "" (print "." $namespace) (print "." $namespace ".svc") (print "." $namespace ".svc." $domain) }}
{{- $hosts = append $hosts (print $service .) }}
{{- end }}
{{- end }}
{{- join "," $hosts }}
{{- end -}}
