"""Invented papers, and ways to cite them and to look at a database."""

import json
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from citedb.pipeline import api
from sqlalchemy import inspect

from citedb.coref.model import load_pair_model
from citedb.store.database import reading

FIXTURES = Path(__file__).parents[2] / "fixtures"

FAMILIES = "Abbott Brandt Castillo Dufour Eriksen Fontaine Gallo Haddad Ivanov Jensen Kowalski Larsen Moreau Nagy Osei Pereira Quinn Rossi Sato Tanaka Ueda Vogel Weber Young Zhang"
GIVENS = "Anna Boris Clara David Elena Felix Grace Henry Irene Jonas Karin Leon Maria Nils Olga Peter"
WORDS = "coastal erosion sediment lichen growth alpine grazing pollen soil nitrogen wetland migration beetle canopy drought river salinity glacier moss orchard fungal estuary tidal prairie wildfire runoff nesting plankton heathland peat karst dune bracken trout"
JOURNALS = "Journal of Upland Ecology", "Coastal Research Letters", "Annals of Soil Science", "Freshwater Review"
ENTITIES = "people", "venues", "institutions", "grants"


def paper(number):
    chance = random.Random(number)
    a, b, c, d, e, f = chance.sample(WORDS.split(), 6)
    first = chance.randrange(1, 900)
    return {
        "type": "article-journal",
        "title": f"{a.capitalize()} {b} and the {c} of {d} {e} in {f} habitats",
        "author": [
            {"family": name, "given": chance.choice(GIVENS.split())} for name in chance.sample(FAMILIES.split(), 2)
        ],
        "container-title": chance.choice(JOURNALS),
        "issued": {"date-parts": [[chance.randrange(1980, 2020)]]},
        "volume": str(chance.randrange(1, 90)),
        "page": f"{first}-{first + chance.randrange(3, 20)}",
    }


def cite(number, style=0):
    p = paper(number)
    (a, x), (b, y) = ((name["family"], name["given"]) for name in p["author"])
    title, venue, year, volume, pages = (
        p["title"],
        p["container-title"],
        p["issued"]["date-parts"][0][0],
        p["volume"],
        p["page"],
    )
    return [
        f"{a}, {x[0]}., & {b}, {y[0]}. ({year}). {title}. {venue}, {volume}, {pages}.",
        f"{x} {a} and {y} {b}. {title}. {venue}, {volume}:{pages}, {year}.",
        f"{a} {x[0]}, {b} {y[0]}. {title}. {venue}. {year};{volume}:{pages}.",
        f'{x[0]}. {a} and {y[0]}. {b}, "{title}," {venue}, vol. {volume}, pp. {pages}, {year}.',
    ][style % 4]


def biased_pair_model(folder, bias):
    """Saves the shipped model with this much added to its log-odds."""
    model, path = load_pair_model(), folder / f"bias{bias}.npz"
    replace(model, network=model.network._replace(last_bias=model.network.last_bias + bias)).save(path)
    return path


def write_rows(name, rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(name)


def write_list(name, numbers, style=0):
    """A bibliography whose rows have ids such as a.jsonl:7."""
    rows = ({"id": f"{Path(name).name}:{number}", "text": cite(number, style), "source": "list"} for number in numbers)
    return write_rows(name, rows)


def column(db, query):
    return [next(iter(row.values())) for row in api.sql(query, db)]


def paper_of(db, external_id):
    (found,) = column(db, f"SELECT paper_id FROM mentions WHERE external_id = '{external_id}' AND NOT superseded")
    return found


def mention(db, external_id):
    (found,) = column(db, f"SELECT id FROM mentions WHERE external_id = '{external_id}' AND NOT superseded")
    return f"m{found}"


def clusters(db):
    members = defaultdict(set)
    for row in api.sql("SELECT external_id, paper_id FROM mentions", db):
        members[row["paper_id"]].add(row["external_id"])
    return set(map(frozenset, members.values()))


def contents(db, but=("runs",)):
    """Every row of every table. The pages of a full-text index depend on how its writes were batched."""
    with reading(db) as connection:
        tables = [name for name in inspect(connection).get_table_names() if name not in but and "search_" not in name]
        return {name: sorted(map(repr, connection.exec_driver_sql(f"SELECT * FROM {name}"))) for name in tables}


def public_rows(connection, but=()):
    """Every column that the docs name, of every table and view but `runs`. `but` names columns and tables."""
    found, page = {}, next(FIXTURES.with_name("docs").rglob("schema.md")).read_text()
    page = "".join(re.findall(r"(?m)^\| name \| columns .*\n(?:\|.*\n)+", page))
    for name, listed in re.findall(r"(?m)^\| `(\w+)` \| ([\w, ]+) \|", page):
        counts = ["n_papers", "n_citations", "expected_citations"] * (name in ENTITIES)
        if name in but:
            continue
        names = ", ".join(each for each in (*listed.split(", "), *counts) if each not in but)
        rows = connection.exec_driver_sql(f"SELECT {names} FROM {name}")
        found[name] = Counter(tuple(round(v, 6) if isinstance(v, float) else v for v in row) for row in rows)
    del found["runs"]
    return found


def citedb(*arguments, **options):
    command = [Path(sys.executable).with_name("citedb"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
