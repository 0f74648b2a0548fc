rule_files: [alerts.yml]

# Each case has a series that must fire beside one that must not.
tests:
  - name: one mismatch fires at once, and for an hour
    interval: 1m
    input_series:
      - series: pairingd_audits_total{instance="a", device="card0", outcome="mismatch"}
        values: 0x4 1x70
      - series: pairingd_audits_total{instance="a", device="card1", outcome="mismatch"}
        values: 0x75
      - series: pairingd_audits_total{instance="a", device="card1", outcome="match"}
        values: 0+9x75
    alert_rule_test:
      - {alertname: PairingdAuditMismatch, eval_time: 4m}
      - alertname: PairingdAuditMismatch
        eval_time: 5m
        exp_alerts: &mismatch
          - exp_labels: {severity: critical, instance: a, device: card0, outcome: mismatch}
            exp_annotations:
              summary: card0 on a gave a wrong answer
              runbook: docs/alerts.md#pairingdauditmismatch
      - {alertname: PairingdAuditMismatch, eval_time: 60m, exp_alerts: *mismatch}
      - {alertname: PairingdAuditMismatch, eval_time: 70m}

  - name: a card that stays out or keeps failing fires, and one that failed once does not
    interval: 30s
    input_series:
      - series: pairingd_card_state{instance="a", device="card0", state="quarantined"}
        values: 1x20
      - series: pairingd_card_state{instance="a", device="card1", state="quarantined"}
        values: 0x20
      - series: pairingd_card_faults_total{instance="a", device="card1", kind="corrupt"}
        values: 0+1x20
      - series: pairingd_card_state{instance="a", device="card2", state="quarantined"}
        values: 0 1 0x18
      - series: pairingd_card_faults_total{instance="a", device="card2", kind="timeout"}
        values: 0 1x19
    alert_rule_test:
      - {alertname: PairingdCardQuarantined, eval_time: 4m}
      - alertname: PairingdCardQuarantined
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, device: card0}
            exp_annotations:
              summary: card0 on a keeps failing
              runbook: docs/alerts.md#pairingdcardquarantined
          - exp_labels: {severity: warning, instance: a, device: card1}
            exp_annotations:
              summary: card1 on a keeps failing
              runbook: docs/alerts.md#pairingdcardquarantined

  - name: a card that stays away fires, and one that restarts does not
    interval: 1m
    input_series:
      - series: pairingd_card_state{instance="a", device="card0", state="offline"}
        values: 1x10
      - series: pairingd_card_state{instance="a", device="card1", state="offline"}
        values: 0x4 1 1 0x4
    alert_rule_test:
      - {alertname: PairingdCardOffline, eval_time: 4m}
      - alertname: PairingdCardOffline
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, device: card0, state: offline}
            exp_annotations:
              summary: card0 on a cannot be reached
              runbook: docs/alerts.md#pairingdcardoffline

  - name: a replica fires when it has lost every card, and not while it has one
    interval: 1m
    input_series:
      - series: pairingd_card_state{instance="a", device="card0", state="ready"}
        values: 0x10
      - series: pairingd_card_state{instance="a", device="card0", state="offline"}
        values: 1x10
      - series: pairingd_card_state{instance="b", device="card0", state="ready"}
        values: 0x10
      - series: pairingd_card_state{instance="b", device="card1", state="ready"}
        values: 1x10
    alert_rule_test:
      - {alertname: PairingdNoCardReady, eval_time: 4m}
      - alertname: PairingdNoCardReady
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: a has only its CPU
              runbook: docs/alerts.md#pairingdnocardready

  - name: 10% of batches waiting over a second fires, and 2% does not
    interval: 1m
    input_series:
      - {series: 'pairingd_queue_duration_seconds_bucket{instance="a", le="1.0"}', values: 0+90x15}
      - {series: 'pairingd_queue_duration_seconds_bucket{instance="a", le="2.5"}', values: 0+100x15}
      - {series: 'pairingd_queue_duration_seconds_bucket{instance="a", le="+Inf"}', values: 0+100x15}
      - {series: 'pairingd_queue_duration_seconds_bucket{instance="b", le="1.0"}', values: 0+98x15}
      - {series: 'pairingd_queue_duration_seconds_bucket{instance="b", le="2.5"}', values: 0+100x15}
      - {series: 'pairingd_queue_duration_seconds_bucket{instance="b", le="+Inf"}', values: 0+100x15}
    alert_rule_test:
      - {alertname: PairingdQueueTimeHigh, eval_time: 9m}
      - alertname: PairingdQueueTimeHigh
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: One batch in 20 waits over a second on a
              runbook: docs/alerts.md#pairingdqueuetimehigh

  - name: the service's failures fire, and callers' mistakes and failed probes do not
    interval: 1m
    input_series:
      - series: pairingd_requests_total{job="full", route="pairings", code="ok"}
        values: 0+95x15
      - series: pairingd_requests_total{job="full", route="pairings", code="overloaded"}
        values: 0+5x15
      - series: pairingd_requests_total{job="sound", route="checks", code="ok"}
        values: 0+500x15
      - series: pairingd_requests_total{job="sound", route="checks", code="no_device"}
        values: 0+1x15
      - series: pairingd_requests_total{job="sound", route="checks", code="bad_request"}
        values: 0+50x15
      - series: pairingd_requests_total{job="sound", route="other", code="shutting_down"}
        values: 0+50x15
    alert_rule_test:
      - {alertname: PairingdErrorRateHigh, eval_time: 9m}
      - alertname: PairingdErrorRateHigh
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: full}
            exp_annotations:
              summary: 5% of requests fail
              runbook: docs/alerts.md#pairingderrorratehigh

  - name: a silent replica fires, as does having none, and a restart does not
    interval: 1m
    input_series:
      - {series: 'up{job="pairingd", instance="a"}', values: 0x5 stale}
      - {series: 'up{job="pairingd", instance="b"}', values: 1 1 1 0 1 1 stale}
    alert_rule_test:
      - alertname: PairingdReplicaDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: pairingd, instance: a}
            exp_annotations:
              summary: No metrics from a
              runbook: docs/alerts.md#pairingdreplicadown
      - alertname: PairingdReplicaDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, job: pairingd}
            exp_annotations:
              summary: No metrics from any replica
              runbook: docs/alerts.md#pairingdreplicadown

  - name: a card that backs off for a minute fires, and one that does for a moment does not
    interval: 15s
    input_series:
      - series: pairingd_card_duty_ratio{instance="a", device="card0"}
        values: 1x4 0.75x7 1x4
      - series: pairingd_card_duty_ratio{instance="a", device="card1"}
        values: 1x10 0.25 1x5
    alert_rule_test:
      - alertname: PairingdCardBackingOff
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, device: card0}
            exp_annotations:
              summary: card0 on a is too hot, or draws too much power
              runbook: docs/alerts.md#pairingdcardbackingoff
      - {alertname: PairingdCardBackingOff, eval_time: 4m}

  - name: a card that failed an audit fires until it is resumed
    interval: 1m
    input_series:
      - series: pairingd_card_needs_operator{instance="a", device="card0"}
        values: 0 1x120 0x5
      - series: pairingd_card_needs_operator{instance="a", device="card1"}
        values: 0x127
    alert_rule_test:
      - alertname: PairingdCardNeedsOperator
        eval_time: 120m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, device: card0}
            exp_annotations:
              summary: card0 on a cannot be trusted, and waits for you
              runbook: docs/alerts.md#pairingdcardneedsoperator
      - {alertname: PairingdCardNeedsOperator, eval_time: 125m}

  - name: a file that stays wrong fires, and one that was caught in mid-save does not
    interval: 30s
    input_series:
      - series: pairingd_reload_failing{instance="a", file="keys"}
        values: 0 1x20
      - series: pairingd_reload_failing{instance="b", file="keys"}
        values: 0 0 0 0 1 0x16
      - series: pairingd_reload_failing{instance="a", file="certificate"}
        values: 0x21
      - series: pairingd_reload_failing{instance="b", file="certificate"}
        values: 1x21
    alert_rule_test:
      - alertname: PairingdKeysNotReloaded
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, file: keys}
            exp_annotations:
              summary: a cannot load its key file, and refuses all keys after five minutes
              runbook: docs/alerts.md#pairingdkeysnotreloaded
      - alertname: PairingdCertificateNotReloaded
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: b, file: certificate}
            exp_annotations:
              summary: b cannot load its new certificate
              runbook: docs/alerts.md#pairingdcertificatenotreloaded

  - name: the first dropped log line fires
    interval: 1m
    input_series:
      - series: pairingd_log_lines_dropped_total{instance="a"}
        values: 0 0 1x20
      - series: pairingd_log_lines_dropped_total{instance="b"}
        values: 0x22
    alert_rule_test:
      - alertname: PairingdLogLinesDropped
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: a is losing log lines
              runbook: docs/alerts.md#pairingdloglinesdropped
      - {alertname: PairingdLogLinesDropped, eval_time: 15m}

  - name: a store that keeps failing fires, and a moment's failure does not
    interval: 1m
    input_series:
      - {series: 'pairingd_store_errors_total{instance="a"}', values: 0+1x12}
      - {series: 'pairingd_store_errors_total{instance="b"}', values: 0 0 0 0 0 3x7}
    alert_rule_test:
      - alertname: PairingdStoreFailing
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: Index requests fail on a
              runbook: docs/alerts.md#pairingdstorefailing
