name: zhyperlink-read
description: >-
  Processor time of a transaction with and without zHyperLink reads, by the size of the pool.
base: {system: z14-ds8880, workload: oltp}
sweep:
  buffer_pool_gb: [5, 10, 20, 40, 70]
  zhyperlink: [none, read]
  background_work: [false, true]
