name: nightly-utilities
description: Whole-table work and the log, with and without extended format and parallel streams.
base:
  table_pages: 100000
  precision_pct: 0
sweep:
  system: [z900-ess800, z9-ds8000, zec12-ds8800, z14-ds8880, z16-ds8900, linux-ds8000]
  workload: [table_scan, range_scan, log_write, load, reorg, copy, recover]
  disk_rpm: [10k, 15k, ssd]
  extended_format: [false, true]
  streams: [1, 4]
