"""The jobs that build the database: ingest, crawl, nightly and reprocess."""
