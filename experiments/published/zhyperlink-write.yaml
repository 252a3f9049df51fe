name: zhyperlink-write
description: >-
  Throughput of inserts in two-way data sharing, with and without zHyperLink log writes.
base: {system: z14-ds8880, workload: insert, indexes: 3, data_sharing_members: 2}
sweep:
  threads: [1, 3, 10, 30, 100]
  zhyperlink: [none, write]
