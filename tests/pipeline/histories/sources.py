"""The model of sources: which mention each entry is, and which mentions count."""

from dataclasses import dataclass, field

from .files import EXPORTS, Content, Entry


@dataclass(eq=False)
class Version:
    source: "Source"
    path: str
    content: Content | None
    """None where a copy of another source has overwritten it."""
    continues: bool = False
    id: int = 0


@dataclass(eq=False)
class Source:
    path: str | None
    versions: list[Version] = field(default_factory=list)
    lists: dict[str, list["Mention"]] = field(default_factory=dict)

    @property
    def content(self):
        return self.versions[-1].content


@dataclass(eq=False)
class Mention:
    entry: Entry
    kind: str
    """That of its file, or `cited` for one of a record's references."""
    held: dict[Source, Version] = field(default_factory=dict)
    """The latest version of each source that had it."""
    citer: "Mention | None" = None
    cited: list["Mention"] = field(default_factory=list)
    cited_works: tuple[int, ...] = ()
    """By their ids."""
    times_cited: int | None = None
    list_name: str | None = None
    superseded: bool = False
    id: int = 0


def keeps_most(old, new):
    entries = [{(content.kind, *entry[:3]) for entry in content.entries} for content in (old, new)]
    return 2 * len(entries[0] & entries[1]) > len(entries[0])


class Sources:
    def __init__(self):
        self.sources, self.versions, self.mentions = [], [], []
        self._records = {}

    def at(self, path):
        return next((source for source in self.sources if source.path == path), None)

    def having(self, content):
        return next((source for source in self.sources if source.content == content), None)

    def night(self, files, read):
        """Of several files with the same new content, any may become the source. `read` tells which did."""
        homes = {source.path for source in self.sources}
        homes |= {home.partition("!")[0] for home in homes if home}
        paths = sorted(
            files, key=lambda path: [(place not in homes, place) for place in (path.partition("!")[0], path)]
        )
        self._follow_renames(files)
        # A copy becomes a source only after its original has moved on.
        for path in paths * 2:
            content, own = files[path], self.at(path)
            if original := self.having(content):
                if own and own.content and own is not original:
                    self._add(own, path, None)
                    for name in own.lists.keys() & set(map(content.list_name, content.entries)):
                        self._relist(own.lists[name], [], None)
                        own.versions[-1].continues = True
                if original.path not in files:
                    self._move(original, path)
                continue
            if path not in read and content in map(files.get, read):
                continue
            source = own or self._renamed_and_edited(content, files) or Source(None)
            self._move(source, path)
            version = self._add(source, path, content)
            (self._take_lists if content.is_list else self._take_records)(version)

    def left_out(self, removed):
        """The versions that go with these: their copies and their later versions."""
        found = set(removed)
        while True:
            contents = {version.content for version in found} - {None}
            more = {version for version in self.versions if version.content in contents}
            more |= {b for s in self.sources for a, b in zip(s.versions, s.versions[1:]) if a in found and b.continues}  # noqa: B905
            if more <= found:
                return found
            found |= more

    def hidden(self, versions, mention_ids):
        own = {m for m in self.mentions if m.id in mention_ids or (m.held and versions >= set(m.held.values()))}
        return own.union(*(mention.cited for mention in own))

    def gone(self, source, removed):
        """The entries that only earlier versions of this source had, and that no other file has now."""
        present = {each.versions[-1] for each in self.sources} - removed
        held = (mention for mention in self.mentions if source in mention.held and not mention.superseded)
        return {m for m in held if m.held[source] is not source.versions[-1] and not present & set(m.held.values())}

    def _follow_renames(self, files):
        """Of the sources whose old name another file has taken."""
        moves = {}
        for source in self.sources:
            new = files.get(source.path)
            if not new or not source.content or new == source.content:
                continue
            swapped = self.having(new)
            if swapped or not keeps_most(source.content, new):
                places = [path for path in sorted(files) if files[path] == source.content and "!" not in path]
                moves[source] = next((path for path in places if self.at(path) in (None, swapped)), None)
        for source, path in moves.items():
            if path:
                self._move(source, path)

    def _renamed_and_edited(self, content, files):
        gone = [s for s in self.sources if s.path not in files and s.content and keeps_most(s.content, content)]
        return gone[-1] if gone else None

    def _move(self, source, path):
        if before := self.at(path):
            before.path = None
        source.path = path

    def _add(self, source, path, content):
        if not source.versions:
            self.sources.append(source)
        source.versions.append(version := Version(source, path, content))
        self.versions.append(version)
        return version

    def _take_lists(self, version):
        source, content = version.source, version.content
        for name in dict.fromkeys(map(content.list_name, content.entries)):
            version.continues |= name in source.lists
            entries = [entry for entry in content.entries if content.list_name(entry) == name]
            for mention in self._relist(source.lists.setdefault(name, []), entries, content.kind):
                mention.held, mention.list_name = {source: version}, name

    def _take_records(self, version):
        source, kind = version.source, version.content.kind
        for entry in version.content.entries:
            if (kind, *entry[:2]) not in self._records:
                self.mentions.append(self._records.setdefault((kind, *entry[:2]), Mention(entry, kind)))
            record = self._records[kind, *entry[:2]]
            before = record.held.get(source)
            version.continues |= before is not None and before is source.versions[-2]
            # A file that merely still has an entry does not take back what another file has changed in it.
            if kind in EXPORTS or not before or entry not in before.content.entries:
                record.entry = entry
            record.held[source] = version
            if kind == "json":
                record.cited_works, record.times_cited = entry.cites or record.cited_works, version.content.day
            elif entry.cites:
                for reference in self._relist(record.cited, [Entry(work, 0) for work in entry.cites], "cited"):
                    reference.citer = record

    def _relist(self, mentions, entries, kind):
        """Gives the mentions that the entries are, and supersedes the others."""
        present = []
        for entry in entries:
            like = [m for m in mentions if m.entry[:2] == entry[:2]]
            like = [m for m in like if m.entry == entry or not m.superseded or kind == "jsonl"]
            if not like:
                like.append(Mention(entry, kind))
                mentions += like
                self.mentions += like
            present.append(min(like, key=lambda m: (m.entry != entry, m.superseded)))
            present[-1].entry = entry
        for mention in mentions:
            mention.superseded = mention not in present
        return present
