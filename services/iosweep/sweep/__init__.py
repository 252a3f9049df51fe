"""Sweeps: their plan, and the driver that simulates it on Ray and stores the results."""
