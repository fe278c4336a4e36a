# SPDX-License-Identifier: GPL-2.0
#
# For "promtool test rules".  Each test lists every alert that fires, so all others are quiet.

rule_files: [../../tools/data/prometheus-alerts.yml]
evaluation_interval: 1m

tests:
  - name: a GPU that works, idles or sleeps, or whose exporter restarts, raises nothing
    interval: 1m
    input_series:
      - {series: 'amdgpu_gl2_info{instance="a", select_map="amd"}', values: 1x90 stale _x4 1x30}
      - {series: 'amdgpu_gl2_state{instance="a", state="counting"}', values: 1x29 0x60 stale _x4 1x30}
      - {series: 'amdgpu_gl2_state{instance="a", state="idle"}', values: 0x29 1x29 0x30 stale _x4 0x30}
      - {series: 'amdgpu_gl2_state{instance="a", state="asleep"}', values: 0x59 1x30 stale _x4 0x30}
      - series: amdgpu_gl2_counted_seconds_total{instance="a", event="hit"}
        values: 0+60x29 1800x60 stale _x4 0+60x30
      - series: amdgpu_gl2_released_seconds_total{instance="a"}
        values: 0x29 0+60x29 1800x30 stale _x4 0x30
      - {series: 'amdgpu_gl2_asleep_seconds_total{instance="a"}', values: 0x59 0+60x30 stale _x4 0x30}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="a"}', values: 0x90 stale _x4 0x30}
    promql_expr_test:
      - &never_fired {expr: 'count_over_time(ALERTS{alertstate="firing"}[3h])', eval_time: 125m}

  - name: nor do one reset, an upgrade of the module, half an hour of profiling or a slight loss
    interval: 1m
    input_series:
      - {series: 'amdgpu_gl2_state{instance="reset", state="resetting"}', values: 0x20 1 0x100}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="reset"}', values: 0x20 60x100}
      - {series: 'amdgpu_gl2_info{instance="upgrade", select_map="amd"}', values: 1x20 stale}
      - {series: 'amdgpu_gl2_info{instance="upgrade", select_map="soc24"}', values: _x21 1x110}
      - {series: 'amdgpu_gl2_state{instance="upgrade", state="unbound"}', values: 0x20 1x2 0x100}
      - {series: 'amdgpu_gl2_state{instance="profiled", state="paused"}', values: 0x20 1x30 0x70}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="profiled"}', values: 0x20 60+60x30 1860x70}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="slight"}', values: 0+2.5x125}
    promql_expr_test:
      - *never_fired

  - name: a lasting state raises its own alert, and not the one for lost time
    interval: 1m
    input_series:
      - {series: 'amdgpu_gl2_state{instance="a", state="unresponsive"}', values: 1x70 0x30}
      - {series: 'amdgpu_gl2_state{instance="b", state="resetting"}', values: 1x70 0x30}
      - {series: 'amdgpu_gl2_state{instance="c", state="gated"}', values: 1x70 0x30}
      - {series: 'amdgpu_gl2_state{instance="d", state="unbound"}', values: 1x70 0x30}
      - {series: 'amdgpu_gl2_state{instance="e", state="refused"}', values: 1x70 0x30}
      - {series: 'amdgpu_gl2_state{instance="f", state="paused"}', values: 1x70 0x30}
      - {series: 'amdgpu_gl2_state{instance="g", state="preempted"}', values: 1x70 0x30}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="a"}', values: &lost 0+60x70 4200x30}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="b"}', values: *lost}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="c"}', values: *lost}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="d"}', values: *lost}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="e"}', values: *lost}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="f"}', values: *lost}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="g"}', values: *lost}
    promql_expr_test:
      - expr: &firing sum by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="AmdgpuGl2GpuUnresponsive", instance="a"}', value: 1}
          - {labels: '{alertname="AmdgpuGl2GpuUnresponsive", instance="b"}', value: 1}
          - {labels: '{alertname="AmdgpuGl2CountersGated", instance="c"}', value: 1}
          - {labels: '{alertname="AmdgpuGl2CannotOpen", instance="d"}', value: 1}
          - {labels: '{alertname="AmdgpuGl2CannotOpen", instance="e"}', value: 1}
          - {labels: '{alertname="AmdgpuGl2LeftToProfiler", instance="f"}', value: 1}
          - {labels: '{alertname="AmdgpuGl2LeftToProfiler", instance="g"}', value: 1}
      - {expr: *firing, eval_time: 80m}

  - name: a fault that comes and goes raises one alert
    interval: 1m
    input_series:
      - series: amdgpu_gl2_state{instance="a", state="gated"}
        values: 1 1 1 0 1 1 1 0 1 1 1 0 1 1 1 0 1 1 1 0
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="a"}', values: 0+45x19}
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples: [{labels: '{alertname="AmdgpuGl2CountersGated", instance="a"}', value: 1}]

  - name: time that is lost while counting raises an alert, with its share
    interval: 1m
    input_series:
      - series: amdgpu_gl2_state{instance="a", pci_address="0000:03:00.0", state="counting"}
        values: 1x60
      - series: amdgpu_gl2_lost_seconds_total{instance="a", pci_address="0000:03:00.0"}
        values: 0+6x30 180x30
    alert_rule_test:
      - alertname: AmdgpuGl2TimeLost
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: a, pci_address: "0000:03:00.0", severity: warning}
            exp_annotations:
              summary: GPU 0000:03:00.0 on a goes uncounted for 10% of the time
              description: >-
                Its rates are too low. amdgpu_gl2_event_lost_seconds_total says of which events,
                and 'dmesg | grep amdgpu_gl2' names any fault. If there is none, export fewer
                events, and stop other programs that count.
    promql_expr_test:
      - {expr: *firing, eval_time: 40m}

  - name: one GPU of two goes missing, and is forgotten after a day
    interval: 4m
    input_series:
      - {series: 'amdgpu_gl2_info{instance="a", pci_address="0000:03:00.0"}', values: 1x370}
      - {series: 'amdgpu_gl2_info{instance="a", pci_address="0000:04:00.0"}', values: 1x2 stale}
    promql_expr_test:
      - expr: sum by (alertname, pci_address) (ALERTS{alertstate="firing"})
        eval_time: 23h
        exp_samples:
          - {labels: '{alertname="AmdgpuGl2GpuMissing", pci_address="0000:04:00.0"}', value: 1}
      - {expr: *firing, eval_time: 24h20m}

  - name: a text file outlasts its exporter
    interval: 1m
    input_series:
      - {series: 'amdgpu_gl2_counted_seconds_total{instance="a", event="hit"}', values: 0+60x10 600x30}
      - {series: 'amdgpu_gl2_lost_seconds_total{instance="a"}', values: 0x40}
      - {series: 'amdgpu_gl2_released_seconds_total{instance="a"}', values: 0x40}
      - {series: 'amdgpu_gl2_asleep_seconds_total{instance="a"}', values: 0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: [{labels: '{alertname="AmdgpuGl2ExporterStalled", instance="a"}', value: 1}]
