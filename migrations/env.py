"""Alembic's entry point. `citedb.store.migrate` supplies the connection and its transaction."""

from alembic import context

from citedb.store.schema.migrate import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
