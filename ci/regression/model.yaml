name: model
description: Every workload on every system, briefly, so that any change to the model shows.
base:
  table_pages: 20000
  duration_s: 0.3
  precision_pct: 0
sweep:
  system: [z900-ess800, z9-ds8000, zec12-ds8800, zec12-ds8800, z14-ds8880, z16-ds8900, linux-ds8000]
  disk_rpm: [10k, 15k, 10k, ssd, ssd, ssd, 15k]
  zhyperlink: [none, none, none, none, both, none, none]
  workload:
    [mixed, skip_sequential, table_sampling, index_scan, range_scan, table_scan, log_write, load,
     reorg, copy, recover, oltp, insert, order_entry, random_io]
together:
  - [system, disk_rpm, zhyperlink]
