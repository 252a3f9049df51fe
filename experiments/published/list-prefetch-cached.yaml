name: list-prefetch-cached
description: >-
  Response time of a 32-page list prefetch that hits the controller's cache, as its pages move
  apart.
base: {system: zec12-ds8800, workload: skip_sequential, cache_state: resident, table_pages: 1000000, processor_speed: z196}
sweep:
  skip_distance: [1, 2, 3, 5, 9, 17, 33]
  protocol: [ficon, zhpf]
