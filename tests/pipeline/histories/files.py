"""A folder of bibliographies and reference lists, and what its owner does to it."""

import json
import zipfile
from collections import defaultdict
from typing import NamedTuple

from tests.pipeline.library import cite, paper

WORKS = range(12)
STYLES = {"txt": (0, 1), "jsonl": (2, 3), "bib": (0, 1), "ris": (0,), "json": (0,)}
EXPORTS = "ris", "json"
"""Their entries have accession numbers. The one cites by strings, and the other by ids."""
RETOUCHES = "habitats", "habitat", "habitatts"
NAMES = "a", "b", "c", "d", "pack.zip!a", "pack.zip!b"


class Entry(NamedTuple):
    work: int
    style: int
    touch: int = 0
    cites: tuple[int, ...] = ()
    """An export may leave these out."""

    @property
    def text(self):
        return cite(self.work, self.style).replace(RETOUCHES[0], RETOUCHES[self.touch])

    def key(self, kind):
        """Different works share a citation key."""
        if kind == "json":
            return f"pub.1{self.work:09}"
        return f"2-s2.0-85{self.work:09}" if kind == "ris" else f"key{self.work % 9}{'abcd'[self.style]}"


class Content(NamedTuple):
    """Two are equal if their bytes are."""

    kind: str
    entries: tuple[Entry, ...]
    day: int = 0

    @property
    def is_list(self):
        return self.kind in ("txt", "jsonl")

    def list_name(self, entry):
        return "" if self.kind == "txt" else "thesis" if entry.work % 4 else "talk"

    def __str__(self):
        if self.kind == "json":
            return json.dumps(list(map(self._item, self.entries)))
        return "".join(getattr(self, f"_{self.kind}")(n, entry) for n, entry in enumerate(self.entries, 1))

    def _txt(self, number, entry):
        return f"[{number}] {entry.text}\n"

    def _jsonl(self, _, entry):
        row = {"id": f"row{entry.work}-{entry.style}", "text": entry.text, "source": self.list_name(entry)}
        return json.dumps(row) + "\n"

    def _item(self, entry):
        return paper(entry.work) | {
            "id": entry.key("json"),
            "issue": entry.touch + 1,
            "times-cited": self.day,
            "other-ids": [f"openalex:W{entry.work}"],
            "cited-ids": [f"openalex:W{work}" for work in entry.cites],
            "index-keywords": [f"term {entry.work}.{entry.touch}"],
            "publication-types": [f"type {entry.work % 3}"],
        }

    def _bib(self, _, entry):
        p = paper(entry.work)
        fields = {
            "author": " and ".join(f"{n['family']}, {n['given'][: 1 if entry.style else None]}" for n in p["author"]),
            "title": p["title"],
            "journal": p["container-title"],
            "year": p["issued"]["date-parts"][0][0],
            "volume": p["volume"],
            "number": entry.touch + 1,
            "pages": p["page"],
            "keywords": f"word {entry.work}.{entry.style}",
            "note": f"Exported on day {self.day}",
        }
        return f"@article{{{entry.key('bib')},\n" + "".join(f" {k} = {{{v}}},\n" for k, v in fields.items()) + "}\n"

    def _ris(self, _, entry):
        p = paper(entry.work)
        lines = [
            ("TY", "JOUR"),
            *(("AU", f"{name['family']}, {name['given']}") for name in p["author"]),
            ("TI", p["title"]),
            ("PY", p["issued"]["date-parts"][0][0]),
            ("T2", p["container-title"]),
            ("VL", p["volume"]),
            ("IS", entry.touch + 1),
            ("UR", f"https://www.scopus.com/inward/record.uri?eid={entry.key('ris')}&md5={self.day:032}"),
            ("N1", f"Export Date: {self.day % 28 + 1} March 2026; Cited By: {self.day}"),
            *([("N1", "References: " + "; \n".join(map(cite, entry.cites)))] if entry.cites else []),
            ("DB", "Scopus"),
        ]
        return "".join(f"{tag}  - {value}\n" for tag, value in lines) + "ER  - \n\n"


def save(folder, files):
    """Makes the folder hold just these, and leaves alone what is as it should be."""
    archives, plain = defaultdict(dict), {}
    for path, content in sorted(files.items()):
        archive, _, name = path.rpartition("!")
        (archives[archive] if archive else plain)[name] = str(content)
    for path in folder.iterdir():
        if path.name not in plain and path.name not in archives:
            path.unlink()
    for name, text in plain.items():
        if not (folder / name).exists() or (folder / name).read_text() != text:
            (folder / name).write_text(text)
    for name, members in archives.items():
        with zipfile.ZipFile(folder / name, "w") as archive:
            for member, text in members.items():
                archive.writestr(zipfile.ZipInfo(member), text)


class Owner:
    """Works on `files`, and touches none twice between two nights: no one could tell what had happened."""

    def __init__(self, chance):
        self.chance, self.files, self.touched = chance, {}, set()
        self._backups = defaultdict(list)
        self._day = 0

    def act(self):
        """Says what was done."""
        edits = self.edit, self.retouch, self.grow, self.shrink, self.export_again, self.roll, self.restore
        moves = self.copy, self.overwrite, self.rename, self.rename_and_edit, self.rename_and_replace, self.swap
        self._day += 1
        for _ in range(100):
            operation = self.chance.choice([self.write] * 3 + [self.delete, *edits, *moves])
            kind = self.chance.choice(list(STYLES))
            path, other = (f"{name}.{kind}" for name in self.chance.sample(NAMES, 2))
            changes = operation(path, other) if (path in self.files) != (operation == self.write) else None
            if changes and not changes.keys() & self.touched:
                self.touched |= changes.keys()
                for name in changes.keys() & self.files.keys():
                    self._backups[name].append(self.files.pop(name))
                self.files |= {name: content for name, content in changes.items() if content}
                return f"{operation.__name__} {', '.join(changes)}"
        return "nothing"

    def write(self, path, _):
        return {path: self._with(Content(path.rpartition(".")[2], ()), (), self.chance.randint(2, 5))}

    def edit(self, path, _):
        return {path: self._with(self.files[path], self._but_one(path), 1)}

    def retouch(self, path, _):
        content = self.files[path]
        first, *others = self.chance.sample(content.entries, len(content.entries))
        first = first._replace(touch=(first.touch + 1) % len(RETOUCHES), cites=self._cites(content.kind))
        return {path: self._with(content, (first, *others))}

    def grow(self, path, _):
        entries = self.files[path].entries
        return len(entries) < 7 and {path: self._with(self.files[path], entries, self.chance.randint(1, 3))}

    def shrink(self, path, _):
        return len(self.files[path].entries) > 2 and {path: self._with(self.files[path], self._but_one(path))}

    def export_again(self, path, _):
        """In another order, and perhaps without the cited references."""
        content, is_brief = self.files[path], self.chance.random() < 0.5
        entries = (entry._replace(cites=()) if is_brief else entry for entry in content.entries[::-1])
        return {path: self._with(content, tuple(entries))}

    def roll(self, path, _):
        content = self.files[path]
        return {path: self._with(content, content.entries[-1:][: self.chance.randint(0, 1)], 3)}

    def restore(self, path, _):
        return self._backups[path] and {path: self.chance.choice(self._backups[path])}

    def delete(self, path, _):
        return {path: None}

    def copy(self, path, other):
        return other not in self.files and {path: self.files[path], other: self.files[path]}

    def overwrite(self, path, other):
        return other in self.files and {path: self.files[path], other: self.files[path]}

    def rename(self, path, other):
        return {path: None, other: self.files[path]}

    def rename_and_edit(self, path, other):
        return other not in self.files and {path: None, other: self.edit(path, other)[path]}

    def rename_and_replace(self, path, other):
        is_possible = other not in self.files and "!" not in other
        return is_possible and self.write(path, other) | {other: self.files[path]}

    def swap(self, path, other):
        is_possible = other in self.files and "!" not in path + other
        return is_possible and {path: self.files[other], other: self.files[path]}

    def _but_one(self, path):
        entries = self.files[path].entries
        return tuple(self.chance.sample(entries, len(entries) - 1))

    def _with(self, content, entries, more=0):
        kind = content.kind
        for _ in range(more):
            taken = {entry.key(kind) for entry in entries}
            free = [Entry(w, s) for w in WORKS for s in STYLES[kind] if Entry(w, s).key(kind) not in taken]
            entries = (self.chance.choice(free)._replace(cites=self._cites(kind)), *entries)
        return Content(kind, entries, 0 if content.is_list else self._day)

    def _cites(self, kind):
        return tuple(self.chance.sample(WORKS, self.chance.randint(2, 3))) if kind in EXPORTS else ()
