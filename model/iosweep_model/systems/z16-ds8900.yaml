extends: z14-ds8880
description: A z16 and a DS8900F, on FICON Express32S, with Db2 13 (2022). No measurement checks it.
allows:
  channel_type: [express16s, express16s_plus, express32s]
defaults:
  processor_speed: z16
  db2_version: 13
  channel_type: express32s
  cache_gb: 1024
  nvs_gb: 32
constants:
  host:
    ziip_least_speed: {value: 1.0, unit: z14 = 1, standing: estimated}
  zhyperlink:
    read_us: {value: 17, unit: µs, standing: estimated}
    read_kb: {value: 16, unit: KB, standing: estimated}
    global_mirror: {value: 1, unit: count, standing: published, source: "z/OS Hot Topics, 2021"}
  controller:
    port_mb_s: {value: 3200, unit: MB/s, standing: estimated}
    bus_mb_s: {value: 50000, unit: MB/s, standing: estimated}
    zhpf_command_us: {value: 80, unit: µs, standing: estimated}
    address_us: {value: 4, unit: µs, standing: estimated}
    record_us: {value: 2, unit: µs, standing: estimated}
    write_us: {value: 45, unit: µs, standing: estimated}
    miss_us: {value: 100, unit: µs, standing: estimated}
  rank:
    adapter_mb_s: {value: 5000, unit: MB/s, standing: estimated}
  ssd:
    read_us: {value: 70, unit: µs, standing: estimated}
    interface_mb_s: {value: 1100, unit: MB/s, standing: estimated}
    capacity_gb: {value: 3840, unit: GB, standing: estimated}
