"""Alembic runs this inside the transaction that `iosweep.store.schema.upgrade` has begun."""

from alembic import context

from iosweep.store.schema import VERSION_TABLE

if __name__ != "iosweep.store.migrations.env":  # an ordinary import has no migration to run
    context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
    context.run_migrations()
