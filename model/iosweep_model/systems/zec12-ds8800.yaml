extends: common
description: A zEC12 and a DS8800 with List Prefetch Optimizer, on FICON Express8S (2012).
allows:
  protocol: [ficon, zhpf]
  channel_type: [express4, express8, express8s]
  zhyperlink: [none]
ignores: [io_scheduler, io_mode, memory_gb]
defaults: {processor_speed: zec12, db2_version: 11}
