name: midaw-writes
description: >-
  Throughput of the active log, by its stripes. Striping needs extended format, so other points
  are skipped.
base: {system: z9-ds8000, workload: log_write, cache_state: resident, table_pages: 262144}
sweep:
  stripes: [1, 2, 3, 4]
  extended_format: [false, true]
  midaw: [false, true]
