"""What changed between a spec's baseline and tonight's results, and where."""
