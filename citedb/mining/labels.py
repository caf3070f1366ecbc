"""Which people, venues and institutions the labels of a thesaurus name, and the labels that name them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from citedb.entities.labels import as_name, author_labels, label_keys, name_keys
from citedb.entities.stored import Spelling
from citedb.records import full_name
from citedb.records.text import letters
from citedb.store.read import labels as read
from citedb.store.read.decisions import in_force
from citedb.store.read.details import Details
from citedb.store.read.duplicates import public_ids
from citedb.store.read.links import entities_near, paper_records


class Labels:
    """For one kind. A label may also be an id, such as person:12."""

    def __init__(self, connection: Connection, kind: str, labels: Iterable[str]) -> None:
        self._connection, self._kind = connection, kind
        self.guessed: set[str] = set()
        self._keys = {label: label_keys(kind, label) - {"", " "} for label in labels}
        wanted = set().union(*self._keys.values())
        self._found: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for entity, name in read.written_names(connection, kind):
            for key in wanted.intersection(name_keys(kind, name)):
                self._found[key][entity] = max(name, self._found[key].get(entity, name), key=_tidiness)
        typed = {label: label.lower().removeprefix(f"{kind}:") for label in self._keys if ":" in label}
        ids = {label: int(number) for label, number in typed.items() if number.isdecimal() and len(number) < 18}
        public = public_ids(connection, ids.values())
        for label in (label for label in ids if ids[label] in public):
            self._keys[label], self._found[label] = {label}, {public[ids[label]]: label}
        self._rows = read.standing_of(connection, set().union(*self._found.values()))

    def ask_the_model(self, labels: Iterable[str]) -> None:
        """For labels that no paper's record has, such as the abbreviations in cited references."""
        from citedb.entities.spellings import Spellings

        spellings = {label: Spelling(as_name(self._kind, label), "") for label in sorted(labels) if letters(label)}
        if self._kind == "person" or not spellings:
            return
        counts = dict.fromkeys(spellings.values(), 1)
        new = Spellings(self._kind, counts)
        grouping = new.group(entities_near(self._connection, self._kind, list(counts), new.owners, new.keys))
        cluster_of, held = dict(zip(counts, grouping.clusters, strict=True)), defaultdict(set)
        public = public_ids(self._connection, (stored.id for stored, _ in grouping.held))
        for stored, cluster in grouping.held:
            held[cluster].add(public[stored.id])
        for label, spelling in spellings.items():
            if len(entities := held[cluster_of[spelling]]) == 1:
                self.guessed.add(label)
                self._keys[label], self._found[f":{label}"] = {f":{label}"}, dict.fromkeys(entities, spelling.name)
        self._rows |= read.standing_of(self._connection, public.values())

    def fitting(self, label: str) -> list[Details]:
        """Those with most papers first, each with its `spelling` that fits."""
        found = {i: name for key in sorted(self._keys[label]) for i, name in self._found[key].items()}
        rows = (self._rows[i] | {"spelling": name} for i, name in found.items() if i in self._rows)
        return sorted((row for row in rows if row["kind"] == self._kind), key=lambda row: (-row["n_papers"], row["id"]))


def replacements(connection: Connection, kinds: Sequence[str], everything: bool) -> tuple[list[tuple[str, str]], int]:
    """The lines of a thesaurus, and how many labels were left out because they fit others too."""
    due: dict[str, tuple[int, str]] = {}
    for kind in kinds:
        decided = (i for each in in_force(connection, kind) if each.action != "split" for i in each.detail["ids"])
        named = set(public_ids(connection, decided).values())
        rows = read.standing_of(connection, read.all_of_kind(connection, kind) if everything else named)
        for entity, (name, labels) in _labels_of(connection, kind, rows):
            replacement = "" if rows[entity]["removed"] else name
            others = sorted({label.lower() for label in labels} - {replacement.lower()})
            # Two of one name that were merged have no other label.
            for label in others or [replacement.lower()] * (entity in named):
                due.setdefault(label, (entity, replacement))
    found = [Labels(connection, kind, due) for kind in kinds]
    lines = [
        (label, replacement)
        for label, (entity, replacement) in due.items()
        if {row["id"] for each in found for row in each.fitting(label)} <= {entity}
    ]
    return sorted(lines, key=lambda line: (line[1].lower(), line[0])), len(due) - len(lines)


def _labels_of(
    connection: Connection, kind: str, rows: dict[int, Details]
) -> Iterator[tuple[int, tuple[str, set[str]]]]:
    """Each entity's name as a label, and all its labels."""
    names, labels = {i: row["name"] for i, row in rows.items()}, defaultdict(set)
    if kind == "person":
        places = read.places_of(connection, rows)
        bylines = {
            paper: record.get("author", []) for paper, record in paper_records(connection, {p[0] for p in places})
        }
        for paper, position, person in places:
            labels[person].update(own := author_labels(author := bylines[paper][position - 1]))
            if full_name(author) == rows[person]["name"]:
                names[person] = own[0]
    else:
        for entity, name in read.written_names(connection, kind):
            labels[entity].add(" ".join(name.split()))
    return ((i, (names[i], labels[i])) for i in sorted(rows))


def _tidiness(name: str) -> tuple[bool, str]:
    return not name.isupper() and not name.islower(), name
