"""What a Db2 workload will do on other disks, buffer pools and processors."""
