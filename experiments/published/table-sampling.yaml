name: table-sampling
description: >-
  Elapsed time of RUNSTATS with page sampling, from a cold cache. Under FICON, reading fewer pages
  can take longer than reading nearly all.
base: {system: zec12-ds8800, workload: table_sampling, cache_state: cold, ranks: 1, table_pages: 8000000}
sweep:
  sampling_pct: [1, 5, 10, 20, 30, 50, 60, 80, 90, 99]
  protocol: [ficon, zhpf]
  disk_rpm: [10k, 15k, ssd]
