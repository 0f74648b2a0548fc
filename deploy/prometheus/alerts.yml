# `promtool test rules alerts.test.yml` tests these.
groups:
  - name: pairingd
    rules:
      - alert: PairingdAuditMismatch
        expr: increase(pairingd_audits_total{outcome="mismatch"}[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} gave a wrong answer"
          runbook: docs/alerts.md#pairingdauditmismatch

      - alert: PairingdCardQuarantined
        # The windows catch a card that keeps passing its self-test and failing again, even if
        # it does so between scrapes.
        expr: |
          max by (job, instance, device) (
            max_over_time(pairingd_card_state{state="quarantined"}[2m])
            or increase(pairingd_card_faults_total{kind!="unreachable"}[2m])
          ) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} keeps failing"
          runbook: docs/alerts.md#pairingdcardquarantined

      - alert: PairingdCardOffline
        expr: pairingd_card_state{state="offline"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} cannot be reached"
          runbook: docs/alerts.md#pairingdcardoffline

      - alert: PairingdCardBackingOff
        expr: max_over_time(pairingd_card_duty_ratio[1m]) < 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is too hot, or draws too much power"
          runbook: docs/alerts.md#pairingdcardbackingoff

      - alert: PairingdNoCardReady
        # A replica that has no cards has no such series.
        expr: sum by (job, instance) (pairingd_card_state{state="ready"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has only its CPU"
          runbook: docs/alerts.md#pairingdnocardready

      - alert: PairingdQueueTimeHigh
        expr: |
          histogram_quantile(
            0.95, sum by (job, instance, le) (rate(pairingd_queue_duration_seconds_bucket[5m]))
          ) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One batch in 20 waits over a second on {{ $labels.instance }}"
          runbook: docs/alerts.md#pairingdqueuetimehigh

      - alert: PairingdErrorRateHigh
        # Only the failures that are not the caller's own. Route `other` holds the probes, which a
        # draining replica fails on purpose.
        expr: |
          sum by (job) (rate(pairingd_requests_total{
            route!="other", code=~"internal|overloaded|no_device|shutting_down|deadline_exceeded"
          }[5m]))
          / sum by (job) (rate(pairingd_requests_total{route!="other"}[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail"
          runbook: docs/alerts.md#pairingderrorratehigh

      - alert: PairingdCardNeedsOperator
        expr: pairingd_card_needs_operator == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} cannot be trusted, and waits for you"
          runbook: docs/alerts.md#pairingdcardneedsoperator

      - alert: PairingdKeysNotReloaded
        expr: pairingd_reload_failing{file="keys"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot load its key file, and refuses all keys after five minutes"
          runbook: docs/alerts.md#pairingdkeysnotreloaded

      - alert: PairingdCertificateNotReloaded
        expr: pairingd_reload_failing{file="certificate"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot load its new certificate"
          runbook: docs/alerts.md#pairingdcertificatenotreloaded

      - alert: PairingdLogLinesDropped
        expr: increase(pairingd_log_lines_dropped_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is losing log lines"
          runbook: docs/alerts.md#pairingdloglinesdropped

      - alert: PairingdStoreFailing
        # Not pairingd_store_up, which is also 0 for a store that nobody wants to use.
        expr: increase(pairingd_store_errors_total[5m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Index requests fail on {{ $labels.instance }}"
          runbook: docs/alerts.md#pairingdstorefailing

      - alert: PairingdReplicaDown
        expr: up{job="pairingd"} == 0 or absent(up{job="pairingd"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: 'No metrics from {{ or $labels.instance "any replica" }}'
          runbook: docs/alerts.md#pairingdreplicadown
