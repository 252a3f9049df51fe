"""Alembic's history of the store. The columns of parameters and metrics are not in it."""
