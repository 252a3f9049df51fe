name: nightly-scans
description: Sparse and sampled reads on every system, drive class and protocol.
base:
  table_pages: 300000
  precision_pct: 0
sweep:
  system: [z900-ess800, z9-ds8000, zec12-ds8800, zec12-ds8800, z14-ds8880, z14-ds8880, z16-ds8900, linux-ds8000]
  protocol: [ficon, ficon, ficon, zhpf, ficon, zhpf, zhpf, fcp]
  workload: [skip_sequential, table_sampling, index_scan]
  disk_rpm: [7.2k, 10k, 15k, ssd]
  skip_distance: [1, 2, 5, 17, 65]
  sampling_pct: [100, 60, 20, 5, 1]
  cache_state: [cold, resident]
together:
  - [system, protocol]
  - [skip_distance, sampling_pct]
