name: midaw-prefetch
description: >-
  Response time of a 128 KB sequential prefetch from cache. MIDAW removes the cost of extended
  format.
base: {system: z9-ds8000, workload: table_scan, cache_state: resident, table_pages: 262144, channels: 1}
sweep:
  page_kb: [4, 8, 16, 32]
  extended_format: [false, true]
  midaw: [false, true]
