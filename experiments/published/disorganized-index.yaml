name: disorganized-index
description: >-
  Throughput of a scan of a disorganized index under Db2 10, by the share of it that is read.
base: {system: zec12-ds8800, workload: index_scan, cache_state: cold, ranks: 1, table_pages: 336000, db2_version: 10}
sweep:
  sampling_pct: [2, 5, 12.5, 25, 35, 60, 100]
  protocol: [ficon, zhpf]
  disk_rpm: [10k, ssd]
