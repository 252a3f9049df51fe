"""Reading the files that people write: systems here, and specs and measurements in iosweep."""
