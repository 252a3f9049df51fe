name: quickstart
description: >-
  Transactions, a list-prefetch query and a sampled RUNSTATS share one system. Which of the five
  main axes is worth paying for?
base:
  system: zec12-ds8800
  workload: mixed
sweep:
  disk_rpm: [10k, 15k, ssd]
  skip_distance: [2, 8, 32, 128]
  sampling_pct: [5, 20, 50, 99]
  buffer_pool_gb: {from: 4, to: 128, points: 6, scale: log}
  processor_speed: [z196, zec12, z14, z16]
