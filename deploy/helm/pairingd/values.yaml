# docs/deploying.md explains these.

image:
  # No image is published. Build deploy/Dockerfile, and push it to a registry of yours.
  repository: pairingd
  # The chart's appVersion, if empty.
  tag: ""
  pullSecrets: []

# Ignored with autoscaling.
replicas: 2

# CPU workers. The service would otherwise start one for each core of the node.
threads: 2
resources:
  requests: {cpu: 2, memory: 1Gi}
  limits: {memory: 1Gi}

keys:
  # A Secret whose keys.json was made by `pairingd keygen`.
  secret: ""
  # Instead, let whatever can reach a pod use and operate the service.
  disabled: false

# With a secret here, the release is one server of a key authority, and has no pairing service.
authority:
  # A Secret with authority.json, and this server's share as share.key.
  secret: ""
  # The OpenID Connect provider's URL, and the client id that it knows the authority by.
  issuer: ""
  audience: ""
  # Whether the Secret also has that client's secret, as client-secret.
  hasClientSecret: false
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 256Mi}

# Every port has TLS. By default the chart makes a certificate, and puts its CA in a ConfigMap.
tls:
  # Your own certificate instead, in a Secret of type kubernetes.io/tls.
  secret: ""
  # A name in its certificate, by which Prometheus checks it.
  serverName: ""
  # Serve cleartext, because a mesh or a proxy in the pod encrypts it.
  endsElsewhere: false

# The end of the Services' full names, for the certificate.
clusterDomain: cluster.local

# Where indexes are kept. With neither of these, the index routes answer 503.
store:
  # A Secret whose `url` is postgresql://USER:PASSWORD@HOST/DATABASE. It serves any number of pods.
  postgresqlSecret: ""
  # Instead, a PersistentVolumeClaim for a SQLite file. It needs `replicas: 1`, and no autoscaling.
  sqliteClaim: ""

fpga:
  # What the device plugin calls a card, as `kubectl describe node` shows. Empty for no real cards.
  resource: ""
  # Cards for each pod.
  count: 1
  # A folder on each node for the record of its cards' faults, which user 10001 can write. Without
  # it, a new pod forgets that a card was held.
  recordFolder: ""
  # For AWS F2: `hugePage`, or `vfio` on nodes with an IOMMU. docs/cards.md says how to set them up.
  f2Ring: ""

emulated:
  # One sidecar for each, such as [eta1223, ate]. The image must have been built with them.
  profiles: []
  resources:
    requests: {cpu: 500m, memory: 64Mi}
    limits: {memory: 256Mi}

drain:
  # Keep serving while balancers learn that the pod is going.
  delaySeconds: 10
  # Then wait this long for accepted work.
  timeoutSeconds: 120

disruptionBudget:
  maxUnavailable: 1

gateway:
  # Gateway API parentRefs. With any, REST and gRPC each get a route.
  parentRefs: []
  # They must differ, since a Gateway may refuse two kinds of route on one name.
  restHostname: ""
  grpcHostname: ""
  # A BackendTrafficPolicy that lifts Envoy Gateway's limit of 15 s on a gRPC call: true, false, or
  # auto for wherever the cluster knows that kind.
  envoyPolicy: auto

serviceMonitor:
  enabled: false
  # What your Prometheus selects ServiceMonitors by.
  labels: {}

autoscaling:
  # Needs KEDA, and the ServiceMonitor.
  enabled: false
  prometheusAddress: ""
  minReplicas: 2
  maxReplicas: 10
  # The mean wait for a device that it aims at.
  queueSeconds: 0.25

# Any other `pairingd serve` flag, as its variable: {PAIRINGD_AUDIT_RATE: 0.01}. These come last.
env: {}

podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
nodeSelector: {}
tolerations: []
# For the service's container.
volumes: []
volumeMounts: []
