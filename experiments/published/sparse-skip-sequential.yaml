name: sparse-skip-sequential
description: >-
  Throughput of a sparse skip-sequential read from a cold cache, on one rank.
base: {system: zec12-ds8800, workload: skip_sequential, cache_state: cold, ranks: 1, table_pages: 8000000}
sweep:
  skip_distance: [17, 25, 33, 49, 65]
  protocol: [ficon, zhpf]
  disk_rpm: [10k, 15k, ssd]
