# Every setting of citedb, with its default. Paths are relative to this file.
# CITEDB_* variables override it (CITEDB_EXTRACT_MAX_PAGES=5000), and --set overrides those (extract.max_pages=5000).

# The database: a SQLite file or a SQLAlchemy URL such as postgresql://host/name.
db: "citedb.db"
# The folder for copies of the documents; empty for the database's name followed by .files.
files:
# Worker processes; 0 for one on each core.
workers: 0
# The address of a Dask scheduler that runs the stages; empty to run them on this machine.
scheduler:
# The files, folders, web sites and OAI-PMH endpoints that `citedb nightly` reads.
# Write one as {path: PLACE, prune: true} to hide the records that its files no longer have.
sources: []
# The database is committed after this many documents, so a run that is cut short loses no more work.
batch_documents: 2000
# How many reference strings are resolved at once, in about 3 kB each. A long record counts as several.
batch_mentions: 1000000

# Fetching from web sites.
spider:
  # An email or web address at which a site's owner can reach you. It is sent in the user agent.
  contact: ""
  # Whether robots.txt and nofollow are obeyed. Turn it off only for a site whose owner has agreed.
  obey_robots: true
  # The pause between requests to one site. A longer Crawl-delay in its robots.txt wins.
  delay_seconds: 0.5
  # How many links away from a seed the crawl goes.
  max_depth: 5
  # How many links are followed from one site's seeds, and how many replies one harvest reads in a run.
  max_pages: 20000
  # The largest download, before and after decompression.
  max_megabytes: 100
  # The longest that one download may take.
  timeout_seconds: 60
  # How often a request is repeated after a server error or a broken connection.
  retries: 2
  # A site whose Retry-After or Crawl-delay asks for a longer wait is left until the next run.
  max_wait_seconds: 600
  # The crawl stops after this long, and the next run goes on from there.
  max_hours: 6
  # Whether an HTTPS site must have a valid certificate.
  verify_certificates: true

# Reading documents.
extract:
  # The encoding of text files that are not Unicode and declare none, such as windows-1250; empty to detect it.
  encoding:
  # A document that takes longer to read is given up.
  max_seconds: 120
  # A document that needs more memory is given up.
  max_memory_mb: 2000
  # A longer document is refused.
  max_pages: 3000
  # A larger document is refused.
  max_file_mb: 500
  # A model made by `citedb train --method tree`, which labels blocks and lines jointly; empty for the chain.
  line_tree:
  # Read scans with OCRmyPDF, if it is installed.
  ocr: true
  # Tesseract's names for the languages of the scans, such as eng+deu.
  ocr_languages: "eng"
  # OCR that takes longer is given up. It does not count towards max_seconds.
  ocr_seconds_per_page: 60
  # Unpacking stops when one archive has given this much.
  archive_max_mb: 20000
  # A member that unpacks to over 32 MB and over this many times its packed size is refused.
  archive_max_ratio: 250
  # An archive of more files is refused.
  archive_max_members: 100000
  # How many archives deep a file may lie; a .tar.gz counts as two.
  archive_max_depth: 4

# Parsing reference strings.
segment:
  # A parser made by `citedb train`; empty for the shipped one.
  model:

# Deciding which mentions are one paper.
coref:
  # A pair model made by `citedb train`; empty for the shipped one.
  model:
  # How many parses of a doubtful reference weigh in on a close call; 1 for the best parse only.
  nbest: 5
  # Whether the CRF edit distance weighs in on close calls.
  edit_distance: true
  # Correlation clustering, or transitive closure, which is only for comparison: one false edge joins two papers.
  clustering: "correlation"

# Letting parsing and matching correct each other.
refine:
  # The most times that references are decoded again in the light of their paper; 0 turns that off.
  rounds: 2

# The site that `citedb serve` runs.
web:
  # The address to listen on. On any but a loopback address, curating needs the token.
  host: "127.0.0.1"
  # The port to listen on; 0 for any that is free.
  port: 8000
  # Further host names by which browsers reach the site, as behind a proxy. With any, curating needs the token.
  names: []
  # A secret of at least 16 characters that curators sign in with. It is best set through CITEDB_WEB_TOKEN.
  token:
  # Whether nobody may curate through the site.
  read_only: false
  # The largest body of a request.
  max_request_kilobytes: 256
