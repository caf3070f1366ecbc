"""Makes the fixture of a released format: a library that has been kept and curated with that release.

    python -m tests.releases.make PATH/TO/THAT/RELEASE/bin/citedb

FORMAT.tar.xz gets the database, its kept copies, the files as they were last, and the number of each decision.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

from tests.pipeline.library import FIXTURES, cite, paper, write_rows

HOME = Path("/tmp/library")
"""The database holds the paths of its files, so they are the same on every machine."""
CITED = range(100, 130)


def write_export(numbers, day, name="inbox/savedrecs.txt"):
    """As the Web of Science does. Record 1 cites the work 201, and so on."""
    lines = ["FN Clarivate Analytics Web of Science", "VR 1.0"]
    for number in numbers:
        p, cited = paper(number), paper(200 + number)
        authors = "\n   ".join(f"{name['family']}, {name['given']}" for name in p["author"])
        first = cited["author"][0]
        work = f"{first['family']} {first['given'][0]}, {_year(cited)}, J FIELD ECOL, V{cited['volume']}, P{number}"
        lines += ["PT J", f"AU {authors}", f"TI {p['title']}", f"SO {p['container-title'].upper()}", f"CR {work}"]
        lines += [f"PY {_year(p)}", f"VL {p['volume']}", f"UT WOS:{number:015}", f"DA 2024-01-{day:02}", "ER", ""]
    Path(name).write_text("\n".join([*lines, "EF", ""]))


def write_bibtex(name, numbers, titles=None):
    entries = []
    for number in numbers:
        p = paper(number)
        fields = {
            "author": " and ".join(f"{name['family']}, {name['given']}" for name in p["author"]),
            "title": (titles or {}).get(number, p["title"]),
            "journal": p["container-title"],
            "year": _year(p),
            "volume": p["volume"],
            "pages": p["page"],
        }
        entries.append(f"@article{{key{number}, {', '.join(f'{k} = {{{v}}}' for k, v in fields.items())}}}\n")
    Path(name).write_text("".join(entries))


def write_citer(name, numbers, style):
    rows = ({"id": f"{name}{number}", "text": cite(number, style), "source": name} for number in numbers)
    write_rows(f"inbox/{name}.jsonl", rows)


def write_reading(numbers):
    Path("inbox/reading.txt").write_text("".join(f"[{i}] {cite(number)}\n" for i, number in enumerate(numbers, 1)))


def _year(record):
    return record["issued"]["date-parts"][0][0]


class Library:
    def __init__(self, command):
        self.command, self.decisions = command, {}

    def run(self, *arguments):
        done = subprocess.run([self.command, *map(str, arguments)], capture_output=True, text=True, check=False)
        assert done.returncode in (0, 3), done.stderr

    def night(self):
        self.run("ingest", "inbox", "--workers", 1)

    def value(self, query):
        with closing(sqlite3.connect("citedb.db")) as connection:
            return connection.execute(query).fetchone()[0]

    def decide(self, label, *arguments):
        self.run(*arguments)
        self.decisions[label] = self.value("SELECT max(id) FROM decisions")

    def paper(self, key):
        return self.value(f"SELECT paper_id FROM mentions WHERE external_id = '{key}' AND NOT superseded")

    def mention(self, key):
        return self.value(f"SELECT 'm' || id FROM mentions WHERE external_id = '{key}' AND NOT superseded")

    def document(self, name):
        return self.value(f"SELECT 'd' || max(id) FROM documents WHERE uri LIKE '%{name}'")

    def author(self, key):
        return self.value(f"SELECT 'person:' || person_id FROM authorships WHERE paper_id = {self.paper(key)}")

    def venue(self, name):
        return self.value(f"SELECT 'venue:' || id FROM venues WHERE name LIKE '{name}%'")


def collect(library):
    Path("inbox").mkdir()
    for name in "okafor-2021.pdf", "lindqvist-2022.pdf", "invoice.pdf":
        shutil.copy(FIXTURES / name, "inbox")
    with zipfile.ZipFile("inbox/box.zip", "w") as archive:
        for name in "varga-2019.pdf", "seminar-reading.txt":
            archive.write(FIXTURES / name, name)
        archive.writestr("torn.pdf", "%PDF-1.4 and no more")
    Path("inbox/empty.bib").touch()
    for style, name in enumerate("abc"):
        write_citer(name, CITED, style)
    write_citer("e", [125], style=3)
    write_citer("f", [125], style=0)
    write_export(range(1, 9), day=1)
    write_bibtex("inbox/library.bib", range(20, 30), {21: "Notes toward a paper"})
    write_bibtex("inbox/restored.bib", range(40, 45))
    write_bibtex("inbox/unwanted.bib", range(50, 54))
    write_reading(range(60, 68))
    library.night()
    write_export(range(3, 11), day=2)
    write_bibtex("inbox/library.bib", range(20, 29))
    write_bibtex("inbox/restored.bib", range(40, 46))
    write_bibtex("inbox/unwanted.bib", range(50, 55))
    write_reading([68, *range(61, 68)])
    library.night()
    write_export(range(5, 13), day=3)
    write_bibtex("inbox/restored.bib", range(40, 45))
    library.night()


def curate(library):
    decide, p, m = library.decide, library.paper, library.mention
    decide("merge", "merge", p("a100"), p("a101"))
    decide("merge onto a merge", "merge", p("a100"), p("a102"))
    decide("one-sided split", "split", m("c103"))
    decide("split of the first mention", "split", m("a104"))
    decide("two-sided split", "split", m("a105"), m("b105"))
    decide("keep apart", "split", p("a106"), p("a107"))
    decide("split before its merge", "split", m("c108"))
    decide("merge after its split", "merge", p("a108"), p("c108"))
    decide("split before another merge", "split", m("c109"))
    decide("merge of what was split off", "merge", p("c109"), p("a110"))
    decide("merge before a split", "merge", p("a111"), p("a112"))
    decide("split of a merged paper", "split", m("c111"))
    decide("split of two", "split", f"{m('a113')},{m('b113')}")
    decide("split within a split", "split", m("a113"), m("b113"))
    decide("split of the fewer", "split", f"{m('b125')},{m('c125')}")
    decide("split within the fewer", "split", m("b125"), m("c125"))
    decide("correction", "correct", p("a114"), "title=A corrected title", "volume=")
    decide("correction before a merge", "correct", p("a116"), "year=1950")
    decide("merge of a corrected paper", "merge", p("a115"), p("a116"))
    decide("merge into what stays smaller", "merge", p("a117"), p("a118"))
    decide("confirmation", "merge", m("a119"), m("b119"))
    decide("removal of a paper", "remove", p("a120"))
    decide("removal of a mention", "remove", m("b121"))
    decide("removal of a record", "remove", m("WOS:000000000000007"))
    decide("correction of a record", "correct", p("key22"), "year=1960")
    decide("removal of a bibliography", "remove", library.document("unwanted.bib"))
    decide("removal of a PDF", "remove", library.document("lindqvist-2022.pdf"))
    for undone in ("merge", p("a122"), p("a123")), ("split", m("a124")), ("remove", p("a126")):
        library.run(*undone)
        library.run("undo")
    decide("merge of people", "merge", library.author("a126"), library.author("a127"))
    decide("people kept apart", "split", library.author("a128"), library.author("a129"))
    decide("name of a person", "correct", library.author("a128"), "name=Ada Corrected")
    prolific = library.value("SELECT id FROM people ORDER BY n_papers DESC, id")
    last = library.value(f"SELECT max(paper_id) FROM authorships WHERE person_id = {prolific}")
    decide("split of a person", "split", f"person:{prolific}", last)
    decide("merge of venues", "merge", library.venue("Freshwater"), library.venue("Coastal Research"))
    decide("removal of a venue", "remove", library.venue("Annals of Soil"))
    write_citer("d", [101, 103, 118, 120], style=3)
    library.night()


def main(command):
    target, library = Path(__file__).resolve().parent, Library(Path(command).absolute())
    HOME.mkdir()
    os.chdir(HOME)
    collect(library)
    curate(library)
    Path("decisions.json").write_text(json.dumps(library.decisions, indent=1))
    pack(target / f"{library.value('SELECT version_num FROM citedb_version')}.tar.xz")
    shutil.rmtree(HOME)


def pack(target):
    with tarfile.open(target, "w:xz") as archive:
        for name in "citedb.db", "citedb.db.files", "inbox", "decisions.json":
            archive.add(name, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
