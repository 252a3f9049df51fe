name: nightly-transactions
description: Transactions and random I/O, from a light load to a heavy one.
base:
  duration_s: 2
  precision_pct: 0
  getpages_per_tx: 40
  base_cpu_per_tx_ms: 0.8
  active_gb: 100
  access_skew: 0.95
sweep:
  system: [z900-ess800, z9-ds8000, zec12-ds8800, z14-ds8880, z16-ds8900, linux-ds8000]
  workload: [oltp, insert, order_entry, random_io]
  disk_rpm: [10k, 15k, ssd]
  threads: [1, 4, 16]
  raid: [5, 10]
