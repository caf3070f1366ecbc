"""Alembic's entry point. `citedb.store.migrate` supplies the connection and its transaction."""

from alembic import context

from citedb.store.schema.migrate import VERSION_TABLE, is_current
from citedb.store.write.descriptors import describe_papers

connection = context.config.attributes["connection"]
context.configure(connection=connection, version_table=VERSION_TABLE)
context.run_migrations()
# Here and in no revision, since it is the present code and needs the present tables.
if is_current(connection, "", create=True):
    describe_papers(connection)
