{{/* The folders that real cards need, each as its volume's name, its path in the pod, and its source. */}}
{{- define "pairingd.cardFolders" -}}
{{- with .Values.fpga }}
{{- if .recordFolder }}
card-records: {path: /card-records, source: {hostPath: {path: {{ quote .recordFolder }}, type: Directory}}}
{{- else if .resource }}
card-records: {path: /card-records, source: {emptyDir: {sizeLimit: 1Mi}}}
{{- end }}
{{- if .f2Ring }}
{{- /* Loading an image makes a card's own folder again, and its bridge differs between nodes. */}}
card-sysfs: {path: /sys/devices, source: {hostPath: {path: /sys/devices, type: Directory}}}
{{- end }}
{{- if eq (toString .f2Ring) "hugePage" }}
{{- /* The node's own, since a card may write to its page after the pod has gone. */}}
card-ring: {path: /dev/hugepages, source: {hostPath: {path: /dev/hugepages, type: Directory}}}
{{- end }}
{{- end }}
{{- end -}}

{{- define "pairingd.cardMounts" -}}
{{- range $name, $folder := include "pairingd.cardFolders" . | fromYaml }}
- {name: {{ $name }}, mountPath: {{ $folder.path }}}
{{- end }}
{{- end -}}

{{/* Only a privileged process can learn a huge page's address. This one notes it in the page. */}}
{{- define "pairingd.pinRing" -}}
- name: pin-ring
  image: {{ (include "pairingd.container" . | fromYaml).image | quote }}
  # The service starts even if a card fails this check, since the CPU can still serve.
  command: [sh, -c, "pairingd check-card --pairings=1 || true"]
  securityContext:
    runAsNonRoot: false
    runAsUser: 0
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL], add: [SYS_ADMIN]}
    appArmorProfile: {type: Unconfined}
  resources:
    limits: {memory: 256Mi, hugepages-2Mi: {{ mul 2 .Values.fpga.count }}Mi}
  volumeMounts: {{- include "pairingd.cardMounts" . | nindent 4 }}
{{- end -}}
