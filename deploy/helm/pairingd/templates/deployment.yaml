{{- if not (include "pairingd.isAuthority" .) }}
{{- $secrets := dict "keys" .Values.keys.secret "tls" (include "pairingd.tlsSecret" .) }}
{{- $scheme := $secrets.tls | empty | ternary "HTTP" "HTTPS" }}
{{- $resources := deepCopy .Values.resources }}
{{- with .Values.fpga.resource }}
{{- $resources = merge $resources (dict "limits" (dict . $.Values.fpga.count)) }}
{{- end }}
{{- $hugePage := eq (toString .Values.fpga.f2Ring) "hugePage" }}
{{- if and .Values.fpga.f2Ring (not .Values.fpga.resource) }}
{{- fail "fpga.f2Ring needs fpga.resource" }}
{{- else if $hugePage }}
{{- $resources = merge $resources (dict "limits" (dict "hugepages-2Mi" (print (mul 2 .Values.fpga.count) "Mi"))) }}
{{- end }}
{{- /* `helm upgrade --reuse-values` from a release that had no store leaves this out. */}}
{{- $store := .Values.store | default dict }}
{{- $env := mergeOverwrite (include "pairingd.settings" . | fromYaml) .Values.env }}
{{- $stores := compact (list $store.postgresqlSecret $store.sqliteClaim $env.PAIRINGD_STORE) }}
{{- if gt (len $stores) 1 }}
{{- fail "set only one of store.postgresqlSecret, store.sqliteClaim and env.PAIRINGD_STORE" }}
{{- else if $store.sqliteClaim }}
{{- $_ := set $env "PAIRINGD_STORE" "sqlite:////data/indexes.db" }}
{{- else if not $stores }}
{{- $_ := set $env "PAIRINGD_STORE" "none" }}
{{- end }}
{{- $sqlite := $env.PAIRINGD_STORE | toString | trim | lower | hasPrefix "sqlite:" }}
{{- if and $sqlite (or .Values.autoscaling.enabled (gt (int .Values.replicas) 1)) }}
{{- fail "SQLite serves one replica: set replicas to 1 with no autoscaling, or use store.postgresqlSecret" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "pairingd.name" . }}
  labels: {{- include "pairingd.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "pairingd.selector" . | nindent 6 }}
  strategy:
    {{- if $sqlite }}
    # Two pods, perhaps on two nodes, must never have the file open together.
    type: Recreate
    {{- else if .Values.fpga.resource }}
    type: RollingUpdate
    # A new pod can get a card only when an old one has let go of it.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  template:
    metadata:
      labels: {{- include "pairingd.labels" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      terminationGracePeriodSeconds: {{ add .Values.drain.delaySeconds .Values.drain.timeoutSeconds 10 }}
      {{- include "pairingd.pod" . | nindent 6 }}
      {{- if or $hugePage .Values.emulated.profiles }}
      initContainers:
        {{- if $hugePage }}
        {{- include "pairingd.pinRing" . | nindent 8 }}
        {{- end }}
        {{- range $index, $profile := .Values.emulated.profiles }}
        # As a sidecar it starts before the service, and is stopped only after that has drained.
        - name: card{{ $index }}-{{ $profile }}
          {{- include "pairingd.container" $ | nindent 10 }}
          restartPolicy: Always
          command: [emulator-{{ $profile }}, --listen, "unix:/cards/{{ $index }}"]
          resources: {{ toJson $.Values.emulated.resources }}
          startupProbe:
            exec: {command: [test, -S, /cards/{{ $index }}]}
            periodSeconds: 1
            failureThreshold: 60
          volumeMounts:
            - {name: cards, mountPath: /cards}
        {{- end }}
      {{- end }}
      containers:
        - name: pairingd
          {{- include "pairingd.container" . | nindent 10 }}
          env:
            {{- range $name, $value := $env }}
            - {name: {{ $name }}, value: {{ include "pairingd.text" $value }}}
            {{- end }}
            {{- with $store.postgresqlSecret }}
            - name: PAIRINGD_STORE
              valueFrom: {secretKeyRef: {name: {{ quote . }}, key: url}}
            {{- end }}
          ports:
            - {name: rest, containerPort: 8080}
            - {name: grpc, containerPort: 50051}
            - {name: admin, containerPort: 8081}
          resources: {{ toJson $resources }}
          startupProbe:
            httpGet: {path: /healthz, port: rest, scheme: {{ $scheme }}}
            periodSeconds: 1
            failureThreshold: 120
          # Patient, since a restart throws away a busy pod's accepted work.
          livenessProbe:
            httpGet: {path: /healthz, port: rest, scheme: {{ $scheme }}}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: rest, scheme: {{ $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 5
          volumeMounts:
            {{- /* Whole folders, since Kubernetes never refreshes a subPath. */}}
            {{- range $name, $secret := $secrets }}
            {{- if $secret }}
            - {name: {{ $name }}, mountPath: /secrets/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
            {{- if .Values.emulated.profiles }}
            - {name: cards, mountPath: /cards}
            {{- end }}
            {{- if $store.sqliteClaim }}
            - {name: store, mountPath: /data}
            {{- end }}
            {{- include "pairingd.cardMounts" . | nindent 12 }}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - name: {{ $name }}
          secret: {secretName: {{ quote $secret }}, defaultMode: 288} # 0440
        {{- end }}
        {{- end }}
        {{- if .Values.emulated.profiles }}
        - name: cards
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
        {{- end }}
        {{- with $store.sqliteClaim }}
        - name: store
          persistentVolumeClaim: {claimName: {{ quote . }}}
        {{- end }}
        {{- range $name, $folder := include "pairingd.cardFolders" . | fromYaml }}
        - {{ merge (dict "name" $name) $folder.source | toJson }}
        {{- end }}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
