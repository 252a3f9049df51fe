"""Runs specs afresh, has them compared with their baselines, and tells people the verdict."""
