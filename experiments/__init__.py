"""Specs that ship with iosweep and run by name."""
