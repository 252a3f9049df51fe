"""The views of one sweep, which share a metric and a set of filters."""
