"""Plotly figures as plain dictionaries, which are many times quicker to build than its objects."""
