"""The functions that `import iosweep` offers, a module each so that each loads only its own."""
