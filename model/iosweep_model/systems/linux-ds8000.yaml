extends: z9-ds8000
description: Linux on a System z9, with a DS8000's fixed-block disks over Fibre Channel (2007).
allows:
  protocol: [fcp]
ignores: [db2_version, ziips, extended_format, midaw, list_prefetch_optimizer]
defaults:
  protocol: fcp
  db2_version: 10
  channel_type: express4
  cache_gb: 16
  nvs_gb: 1
# The order-entry study does not give its system's size. These were chosen to suit it.
workload_defaults:
  order_entry: {threads: 80, cpus: 8, active_gb: 100, buffer_pool_gb: 12, changed_pages_pct: 60}
constants:
  db2:
    deferred_write_pages: {value: 1, unit: count, standing: estimated}
  controller:
    port_mb_s: {value: 400, unit: MB/s, standing: estimated}
    record_us: {value: 1, unit: µs, standing: estimated}
    track_kb: {value: 64, unit: KB, standing: estimated}
    gap_pct: {value: 2, unit: "%", standing: estimated}
