"""How a run ends on the screen."""

import shlex
from collections.abc import Sequence

from citedb.settings.root import Settings
from citedb.store.address import shown
from citedb.store.database import reading
from citedb.store.read.details import Details, most_cited, totals
from citedb.store.read.entities import KINDS

from ..report import Bibliography, Remark, Report
from .display import print_papers
from .output import counted, say

_LISTED = 50


def print_summary(report: Report, settings: Settings, suggest: bool) -> None:
    _print_report(report)
    with reading(settings.db) as connection:
        counts = [counted(count, name.removesuffix("s")) for name, count in totals(connection).items()]
        say(f"\n{shown(settings.db)} holds {', '.join(counts[:-1])} and {counts[-1]}.")
        if suggest:
            _print_suggestions(most_cited(connection, 5), settings)


def _print_report(report: Report) -> None:
    files = {name: report.documents[name] for name in ("new", "changed", "unchanged", "failed")}
    if report.crawl:
        say(f"Crawl:     {', '.join(f'{count:,} {reason}' for reason, count in report.crawl.items())}")
    if any(files.values()):
        say(f"Documents: {', '.join(f'{count:,} {name}' for name, count in files.items())}")
    say(f"Mentions:  {report.new_mentions:,} new, {report.moved_mentions:,} moved to another paper")
    say(f"Papers:    {report.new_papers:,} new, {report.edited_papers:,} changed, {report.merged_papers:,} merged")
    for place, (kind, now, new, gone) in enumerate(report.entities):
        figures = f"{now:,} {KINDS[kind].view.name}: {new:,} new, {gone:,} merged or gone"
        say(f"{'' if place else 'Entities:':11}{figures}")
    if report.seconds:
        say(f"Seconds:   {', '.join(f'{stage} {seconds:.1f}' for stage, seconds in report.seconds.items())}")
    _print_bibliographies(report)
    _print_remarks("Pruned (`citedb undo NUMBER` brings them back):", report.pruned)
    _print_remarks("Set aside (--force-paper overrules the filter):", report.set_aside)
    _print_remarks("Links that gave nothing:", report.dead_links)
    _print_remarks("Could not be read:", report.failed)


def _print_suggestions(top: Sequence[Details], settings: Settings) -> None:
    if top:
        say("\nMost cited:")
        print_papers(top)
    db = "" if settings.db == Settings().db else f" --db {shlex.quote(shown(settings.db))}"
    count = "n_citations" if top else "n_mentions"
    say("\nTry:")
    say(f'  citedb sql "SELECT id, {count}, year, title FROM papers ORDER BY {count} DESC LIMIT 20"{db}')
    say(f'  citedb sql "SELECT status, count(*) FROM documents GROUP BY status"{db}')
    if top:
        say(f"  citedb show {top[0]['id']}{db}")


def _print_bibliographies(report: Report) -> None:
    remarks = []
    for uri, format, *counts in report.bibliographies:
        figures = (f"{count:,} {name}" for name, count in zip(Bibliography._fields[2:], counts, strict=True))
        remarks.append(Remark(uri, f"{format}, {', '.join(figures)}"))
    _print_remarks("Entries of bibliographies:", remarks)
    if report.kept_records and not report.pruned:
        say(
            f"  {counted(report.kept_records, 'record')} that the files no longer have still count; --prune hides them."
        )


def _print_remarks(heading: str, remarks: Sequence[Remark]) -> None:
    if remarks:
        say(f"\n{heading}")
    for uri, reason in remarks[:_LISTED]:
        say(f"  {uri}: {reason}")
    if len(remarks) > _LISTED:
        say(f"  and {len(remarks) - _LISTED:,} more; the report in the table `runs` names them all")
