"""One module for each kind of report. `iosweep.importers.reports` chooses among them."""
