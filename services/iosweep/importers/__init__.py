"""A site's own reports, read into measurements, and the model fitted to them."""
