# SPDX-License-Identifier: GPL-2.0
#
# Alerts for the series of "amdgpu-gl2 export".  Name this file under rule_files in
# prometheus.yml.  No alert fires because a GPU is idle or asleep, or depends on a job's name.
#
# A fault can come and go as the exporter tries again, so an alert on a state asks whether the
# GPU was in it for most of ten minutes.

groups:
  - name: amdgpu-gl2
    rules:
      - alert: AmdgpuGl2GpuMissing
        expr: |
          group without (select_map) (last_over_time(amdgpu_gl2_info[1d]))
          unless on (instance, pci_address) amdgpu_gl2_info
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} no longer reports GPU {{ $labels.pci_address }}"
          description: >-
            Run 'systemctl status amdgpu-gl2-export' there, and then 'sudo amdgpu-gl2 doctor'.
            After a kernel upgrade, see that 'dkms status' lists amdgpu-gl2.
            If the GPU was retired, this alert ends after a day.

      # One of these four times always rises, unless the page is an old one.
      - alert: AmdgpuGl2ExporterStalled
        expr: |
          max without (event) (rate(amdgpu_gl2_counted_seconds_total[10m]))
          + rate(amdgpu_gl2_lost_seconds_total[10m])
          + rate(amdgpu_gl2_released_seconds_total[10m])
          + rate(amdgpu_gl2_asleep_seconds_total[10m]) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The series of GPU {{ $labels.pci_address }} on {{ $labels.instance }} stand still"
          description: >-
            The exporter has ended and left its text file behind, or is stuck in the kernel.
            Look at dmesg, and run 'sudo systemctl restart amdgpu-gl2-export'.

      - alert: AmdgpuGl2GpuUnresponsive
        expr: |
          sum without (state) (avg_over_time(amdgpu_gl2_state{state=~"unresponsive|resetting"}[10m])) > 0.5
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "GPU {{ $labels.pci_address }} on {{ $labels.instance }} does not answer, or keeps being reset"
          description: >-
            Look at dmesg. If amdgpu logs errors too, the GPU has hung or dropped off the bus:
            move its work elsewhere and restart the machine. If not, run 'sudo amdgpu-gl2 doctor'.

      - alert: AmdgpuGl2CountersGated
        expr: avg_over_time(amdgpu_gl2_state{state="gated"}[10m]) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Counters of GPU {{ $labels.pci_address }} on {{ $labels.instance }} stand still under load"
          description: >-
            amdgpu_gl2_event_lost_seconds_total says which events. Leave those out of the
            exporter's -e, or write profile_standard to
            /sys/bus/pci/devices/{{ $labels.pci_address }}/power_dpm_force_performance_level,
            which pins the clocks.

      - alert: AmdgpuGl2CannotOpen
        expr: |
          sum without (state) (avg_over_time(amdgpu_gl2_state{state=~"unbound|refused"}[10m])) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The exporter on {{ $labels.instance }} cannot open GPU {{ $labels.pci_address }}"
          description: >-
            Run 'sudo modprobe amdgpu_gl2', and see that amdgpu is bound to the GPU.
            'journalctl -u amdgpu-gl2-export' gives any other cause.

      # Profiling is deliberate, so allow it an hour.
      - alert: AmdgpuGl2LeftToProfiler
        expr: |
          sum without (state) (avg_over_time(amdgpu_gl2_state{state=~"paused|preempted"}[10m])) > 0.5
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "GPU {{ $labels.pci_address }} on {{ $labels.instance }} has been left to another profiler for an hour"
          description: >-
            If nobody is profiling, run 'sudo systemctl kill -s USR2 amdgpu-gl2-export' to end
            a pause. If a profiler died with the counters running, 'sudo amdgpu-gl2 doctor'
            says how to take them back.

      # The dashboard has gaps from 5% on.  The alerts above cover the states that are left out.
      - alert: AmdgpuGl2TimeLost
        expr: |
          rate(amdgpu_gl2_lost_seconds_total[10m]) > 0.05
          unless sum without (state) (avg_over_time(amdgpu_gl2_state{
            state=~"unresponsive|resetting|gated|unbound|refused|paused|preempted"}[10m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "GPU {{ $labels.pci_address }} on {{ $labels.instance }} goes uncounted for {{ $value | humanizePercentage }} of the time"
          description: >-
            Its rates are too low. amdgpu_gl2_event_lost_seconds_total says of which events,
            and 'dmesg | grep amdgpu_gl2' names any fault. If there is none, export fewer
            events, and stop other programs that count.
