extends: zec12-ds8800
description: A z14 and an all-flash DS8880 with zHyperLink, on FICON Express16S+, with Db2 12 (2018).
allows:
  channel_type: [express8s, express16s, express16s_plus]
  zhyperlink: [none, read, write, both]
defaults:
  processor_speed: z14
  db2_version: 12
  cpus: 10
  channel_type: express16s_plus
  disk_rpm: ssd
  cache_gb: 512
  nvs_gb: 16
# The zHyperLink study does not give its transactions' size. These were chosen to suit it.
workload_defaults:
  oltp: {threads: 8, getpages_per_tx: 60, base_cpu_per_tx_ms: 0.8, active_gb: 110, access_skew: 0.98}
constants:
  host:
    ziip_least_speed: {value: 0.857, unit: z14 = 1, standing: estimated}
  controller:
    port_mb_s: {value: 1600, unit: MB/s, standing: estimated}
    bus_mb_s: {value: 25000, unit: MB/s, standing: estimated}
    ficon_command_us: {value: 130, unit: µs, standing: estimated}
    zhpf_command_us: {value: 110, unit: µs, standing: published, source: "planetmainframe.com, Lightning fast I/O via zHyperLink: a hit takes 100 to 200"}
    locate_us: {value: 40, unit: µs, standing: estimated}
    address_us: {value: 6, unit: µs, standing: estimated}
    record_us: {value: 3, unit: µs, standing: estimated}
    format_record_us: {value: 3, unit: µs, standing: estimated}
    ccw_us: {value: 10, unit: µs, standing: estimated}
    write_us: {value: 60, unit: µs, standing: estimated}
    mirror_us: {value: 130, unit: µs, standing: estimated}
    miss_us: {value: 150, unit: µs, standing: estimated}
  rank:
    adapter_mb_s: {value: 3000, unit: MB/s, standing: estimated}
    adapter_command_us: {value: 4, unit: µs, standing: estimated}
  ssd:
    read_us: {value: 90, unit: µs, standing: estimated}
    write_us: {value: 120, unit: µs, standing: estimated}
    command_us: {value: 5, unit: µs, standing: estimated}
    interface_mb_s: {value: 900, unit: MB/s, standing: estimated}
    capacity_gb: {value: 1600, unit: GB, standing: estimated}
