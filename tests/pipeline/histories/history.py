"""One random history, held against the models after every step and against a twin database at its end."""

import json
import random
import re
from collections import Counter, defaultdict
from functools import partial

from citedb.pipeline import api

from citedb.errors import UsageError
from citedb.settings.root import Settings
from citedb.store.database import reading
from citedb.store.read.entities import settled_names
from tests.pipeline.library import biased_pair_model, paper

from .decisions import SPLIT_IDS, Decision, check_effect, check_grouping, check_standing, removed_papers
from .files import EXPORTS, Owner, save
from .sources import Sources
from .state import State

BIASES = -40, -30, -15, 20
"""Added to the pair model's log-odds, these part one work's mentions, which a later run joins again."""


class History:
    def __init__(self, seed, folder, db, is_erratic):
        """In a history that `is_erratic`, some runs have a pair model that makes many mistakes."""
        self.chance, self.db, self.is_erratic = random.Random(seed), db, is_erratic
        self.folder, self.inbox = folder, folder / "inbox"
        self.owner, self.model = Owner(self.chance), Sources()
        self.decisions, self.files, self.pruned_once = [], {}, set()
        self.events = []
        """What the twin may have to do too: a function of the database, and the decisions that it made here."""
        self.log, self.counts, self.settled = [], Counter(), defaultdict(list)
        self.inbox.mkdir()
        self.pair_models = [str(biased_pair_model(folder, bias)) for bias in BIASES if is_erratic]

    def run(self, steps, twin):
        weights = {self.change_a_file: 30, self.night: 20, self.merge: 9, self.split: 12, self.correct: 5}
        weights |= {self.remove: 6, self.repeat: 4, self.undo: 12, self.reprocess: 6 if self.is_erratic else 3}
        opening = [*[self.change_a_file] * 5, self.night]
        try:
            for step in opening + self.chance.choices(list(weights), list(weights.values()), k=steps - len(opening)):
                step()
            self.compare_with(twin)
        except Exception as error:
            error.add_note("\n".join(self.log))
            raise

    def change_a_file(self):
        self._note(self.owner.act())

    def night(self):
        files, is_pruned = dict(self.owner.files), self.chance.random() < 0.3
        options = self._options() | {"sources": [{"path": str(self.inbox), "prune": is_pruned}]}
        self._note("night", options)

        def night(db, options=options):
            save(self.inbox, files)
            assert not api.nightly(settings=self._settings(db, options)).failed

        night(self.db)
        self.files, self.owner.touched = files, set()
        before, self.state = getattr(self, "state", None), State(self.db)
        known = {version.id for version in self.model.versions}
        new = [row for row in self.state.documents.values() if row.status != "archive" and row.id not in known]
        paths = [row.uri.removeprefix(f"{self.inbox}/") for row in new]
        self.model.night(files, paths)
        self._learn_ids(new, paths)
        self.events.append((partial(night, options=options | {"sources": [str(self.inbox)]}), None))
        if is_pruned:
            self._take_prunings()
        self._check(before, is_by_models=True)

    def reprocess(self):
        stage, options = self.chance.choice(["extract", "segment", "coref", "refine", "link"]), self._options()
        chosen = (
            [f"d{self.chance.choice(self.model.versions).id}"] if self.chance.random() < 0.3 and stage != "link" else []
        )
        self._note(f"reprocess-{stage}", chosen, options)
        self._reprocess(stage, chosen, options)

    def merge(self):
        names = [self._name(), self._name()]
        can_be_made = self._are_shown(names) and len(set(map(self.state.find, names))) == 2
        self._decide(Decision("merge", (names,), sides=(names, [])), can_be_made)

    def split(self):
        state, mention = self.state, self._mention()
        fellows = sorted({f"m{m}" for m in state.members(state.find(mention))} - {mention})
        work_of = {f"m{each.id}": each.entry.work for each in self.model.mentions}
        alike = [name for name, work in work_of.items() if work == work_of[mention] and name not in (mention, *fellows)]
        near, far = (self.chance.choice(names or [self._mention()]) for names in (fellows, alike))
        merged = self.chance.choice(self._redirects() or [(self._paper(), self._paper())])
        arguments = self.chance.choice(
            [
                ([mention],),
                (sorted({mention, near}),),
                ([mention], [near]),
                ([mention], [far]),
                ([mention], [state.find(self.chance.choice([near, far]))]),
                ([state.find(mention)], [state.find(far)]),
                tuple([i] for i in self.chance.sample(merged, 2)),
            ]
        )
        first, rest = arguments[0], [name for name in fellows if name not in arguments[0]]
        second = arguments[1] if len(arguments) > 1 else rest
        is_together = len({state.find(name) for name in first + second}) == 1
        can_be_made = (
            is_together and first != second and isinstance(first[0], str) and self._are_shown(first + second[:1])
        )
        can_be_made = can_be_made and any(self._are_shown([name]) for name in rest)
        self._decide(Decision("split", arguments, sides=(first, second)), can_be_made)

    def correct(self):
        name, meant = self._paper_or_one_of_its_mentions()
        fields = self.chance.choice([["title"], ["publisher"], ["title", "publisher"]])
        values = dict.fromkeys(fields, f"Corrected {len(self.log)}")
        self._decide(Decision("correct", (name, values), sides=([meant], [])), self._are_shown([name]))

    def remove(self):
        kind = self.chance.choice(["paper", "paper", "mention", "document", "path"])
        if kind == "paper":
            name = self._paper()
            self._decide(Decision("remove", (name,), sides=([name], [])), self._are_shown([name]))
        elif kind == "mention":
            name = self.chance.choice([self._mention(), *[f"m{m.id}" for m in self.model.mentions if m.cited][-1:]])
            self._decide(Decision("remove", (name,), mention=int(name[1:])), self._are_shown([name]))
        elif kind == "document" or not self.files:
            version = self.chance.choice(self.model.versions)
            self._decide(Decision("remove", (f"d{version.id}",), versions=[version]), version not in self._removed())
        else:
            path = self.chance.choice(sorted(self.files))
            versions = self.model.having(self.files[path]).versions
            decision = Decision("remove", (str(self.inbox / path),), versions=list(versions))
            self._decide(decision, versions[-1] not in self._removed())

    def repeat(self):
        """The latest decision, or one on which nothing has been decided since."""
        repeatable = [
            decision
            for place, decision in enumerate(self.decisions)
            if decision.action != "prune" and not decision.is_shaken
            if not any(self._are_related(decision, later) for later in self.decisions[place + 1 :])
            if not any(name[:1] == "/" for name in decision.arguments if isinstance(name, str))
        ]
        if repeatable:
            decision = self.chance.choice(repeatable)
            self._note("repeat", decision.id)
            assert isinstance(self._attempt(decision, self.db), UsageError)
            assert State(self.db).in_force == self.state.in_force

    def undo(self, decision=None):
        if not self.decisions:
            return
        decision = decision or self.chance.choice(self.decisions)
        self._note("undo", decision.id)
        api.undo(decision.id, settings=self._settings(self.db))
        self.decisions.remove(decision)
        for later in self.decisions:
            if later.id > decision.id and decision.action == "split" and self._are_related(decision, later):
                is_beside_a_removal = any(d.action == "remove" and self._are_related(d, later) for d in self.decisions)
                later.is_shaken |= is_beside_a_removal or any(isinstance(n, int) and n > SPLIT_IDS for n in later.names)
        before, self.state = self.state, State(self.db)
        self._check(before)

    def compare_with(self, twin):
        """The twin has the same nights, and is given only the decisions that are still in force."""
        if self.is_erratic:
            # The pair model of the latest run says which side of a split a later citation is on.
            self._reprocess("refine", [], {})
        self._note("twin")
        for event, decision in list(self.events):
            if decision is None:
                event(twin)
            elif decision in self.decisions and isinstance(refusal := event(twin), UsageError):
                self._note("refused-by-the-twin", decision.id, refusal)
                before = self.state
                self.undo(decision)
                if "there is no paper" in str(refusal):
                    assert not self.state.differences(before), "a decision on an id that was never given had an effect"
        differences = self.state.differences(State(twin))
        # Segmenting again takes help from the names that are settled at the time, on which decisions have a say.
        if self.settled[self.db] != self.settled[twin]:
            differences = [cell for cell in differences if not re.search("confidence|expected", cell[2])]
        assert not differences, differences

    def _reprocess(self, stage, chosen, options):
        def reprocess(db):
            if stage in ("extract", "segment"):
                with reading(db) as connection:
                    self.settled[db].append(list(map(set, settled_names(connection))))
            assert not api.reprocess(stage, chosen, settings=self._settings(db, options)).failed

        reprocess(self.db)
        self.events.append((reprocess, None))
        before, self.state = self.state, State(self.db)
        self._check(before, is_by_models=True)
        assert stage != "link" or before.paper_of == self.state.paper_of

    def _attempt(self, decision, db):
        try:
            return getattr(api, decision.action)(*decision.arguments, settings=self._settings(db))
        except UsageError as refusal:
            return refusal

    def _decide(self, decision, must_be_accepted):
        before, result = self.state, self._attempt(decision, self.db)
        if isinstance(result, UsageError):
            self._note("refused", decision.action, decision.arguments, result)
            assert not must_be_accepted
            return
        self._note(decision.action, decision.arguments, f"is decision {result.decision_id}")
        assert self._are_shown(decision.sides[0]), "it names something removed"
        decision.id, self.state = result.decision_id, State(self.db)
        papers = set(map(before.find, decision.names))
        decision.works = {m.entry.work for m in self.model.mentions if before.paper_of[m.id] in papers}
        self.decisions.append(decision)
        self.events.append((partial(self._attempt, decision), decision))
        check_effect(decision, before, self.state)
        self._check(before)

    def _take_prunings(self):
        """Each is a decision. A night leaves a version alone that has been pruned before."""
        removed, hidden, contents = self._removed(), self._hidden(), set(self.files.values())
        latest = [s.versions[-1] for s in self.model.sources]
        latest = [v for v in latest if (v.content in contents if v.content else v.path in self.files)]
        due = {v.id: v for v in latest if v not in self.pruned_once and self.model.gone(v.source, removed) - hidden}
        made = self._prunings(self.state, known={decision.id for decision in self.decisions})
        assert sorted(made.values()) == sorted(due)
        for number, document in made.items():
            self.decisions.append(Decision("prune", (), number, versions=due[document].source.versions[:-1]))
            self.events.append((partial(self._prune_only, document), self.decisions[-1]))
            self.pruned_once.add(due[document])
            self._note("prune", f"d{document} is decision {number}")

    def _prune_only(self, document, db):
        known = State(db).in_force
        api.ingest(self.inbox, prune=True, settings=self._settings(db))
        made = self._prunings(State(db), known)
        for number in (number for number in made if made[number] != document):
            api.undo(number, settings=self._settings(db))
        return None if document in made.values() else UsageError("there is nothing to prune")

    def _prunings(self, state, known):
        new = {number: text for number, text in state.in_force.items() if number not in known}
        return {number: int(re.match(r"prune document d(\d+)", text)[1]) for number, text in new.items()}

    def _learn_ids(self, rows, paths):
        """Of the versions and mentions that the model has just made. From then on they must hold."""
        state, versions = self.state, [version for version in self.model.versions if not version.id]
        assert sorted(paths) == sorted(version.path for version in versions)
        for version in versions:
            version.id = rows[place := paths.index(version.path)].id
            paths[place] = None
        free = state.stored.keys() - {mention.id for mention in self.model.mentions}
        for mention in (mention for mention in self.model.mentions if not mention.id):
            fitting = [i for i in sorted(free) if self._is(mention, state.stored[i])]
            assert fitting, f"no new mention for {mention.entry} of a {mention.kind} file"
            mention.id = fitting[0]
            free.remove(mention.id)
        assert not free, "there are more mentions than entries"

    def _is(self, mention, row):
        entry = mention.entry
        if mention.kind in ("bib", *EXPORTS):
            record = json.loads(row.record)
            is_keyed = mention.kind == "ris" or row.external_id == entry.key(mention.kind)
            due = "record", paper(entry.work)["title"], str(entry.touch + 1), mention.kind == "ris"
            return is_keyed and (row.kind, record.get("title"), record.get("issue"), "URL" in record) == due
        if mention.citer:
            return row.citing_mention_id == mention.citer.id and entry.text.rstrip(".") in row.text
        return entry.text in (row.text or "") and [row.document_id] == [v.id for v in mention.held.values()]

    def _check(self, before, is_by_models=False):
        state, mentions = self.state, self.model.mentions
        assert api.check(settings=self._settings(self.db)) == []
        assert list(state.in_force) == [decision.id for decision in self.decisions]
        assert state.stored.keys() == {mention.id for mention in mentions}
        for mention in mentions:
            assert self._is(mention, state.stored[mention.id]), (mention.entry, state.stored[mention.id])

        hidden, removed = self._hidden(), removed_papers(self.decisions, state)
        shown = [m for m in mentions if m not in hidden and state.paper_of[m.id] not in removed]
        assert {i: bool(row.superseded) for i, row in state.shown.items()} == {m.id: m.superseded for m in shown}
        counting = [mention for mention in shown if not mention.superseded]
        sizes = {state.paper_of[m.id]: 0 for m in shown} | Counter(state.paper_of[m.id] for m in counting)
        assert {row.id: row.n_mentions for row in state.public["papers"]} == sizes
        self._check_citations(counting, shown)
        self._check_descriptors(counting)

        check_standing(self.decisions, state, self._are_related)
        assert not before or state.ids >= before.ids, "an id leads nowhere"
        assert not before or state.entities >= before.entities, "an entity's id leads nowhere"
        if not self.is_erratic:
            check_grouping(self.decisions, state, {mention.id: mention.entry.work for mention in mentions})
        if before and is_by_models and not self.is_erratic:
            was_split = set().union(*(d.works for d in self.decisions if d.action == "split"))
            settled = (m.id for m in mentions if m.id in before.paper_of and m.entry.work not in was_split)
            assert all(state.paper_of[i] == before.paper_of[i] for i in settled), "a paper's id has changed"

    def _check_citations(self, counting, shown):
        state = self.state
        listed = [mention for mention in self.model.mentions if mention.list_name is not None]
        lists = {(*m.held, m.list_name, state.stored[m.id].list_id) for m in listed}
        assert len(lists) == len({each[:2] for each in lists}) == len({each[2] for each in lists})
        due = {(None, state.stored[m.id].list_id, state.paper_of[m.id]) for m in counting if m.list_name is not None}
        due |= {(state.paper_of[m.citer.id], None, state.paper_of[m.id]) for m in counting if m.citer in shown}
        by_id = [mention for mention in counting if mention.kind == "json"]
        pairs = ((a, b) for a in by_id for b in by_id if b.entry.work in a.cited_works)
        due |= {(state.paper_of[a.id], None, state.paper_of[b.id]) for a, b in pairs}
        found = {(row.citing_id, row.list_id, row.cited_id) for row in state.public["citations"]}
        assert found == {edge for edge in due if edge[0] != edge[2]}

    def _check_descriptors(self, counting):
        public, paper_of = self.state.public, self.state.paper_of
        by_id, keyed = ([(paper_of[m.id], m.entry) for m in counting if m.kind == kind] for kind in ("json", "bib"))
        found = {(i, value) for i, scheme, value in public["identifiers"] if scheme == "openalex"}
        assert found == {(i, f"W{entry.work}") for i, entry in by_id}
        assert public["publication_types"] == {(i, f"type {entry.work % 3}") for i, entry in by_id}
        due = {(i, f"term {entry.work}.{entry.touch}", "index") for i, entry in by_id}
        assert public["paper_keywords"] == due | {(i, f"word {e.work}.{e.style}", "author") for i, e in keyed}
        # Scopus has its counts in a note, which is no concern of the model's.
        for row in public["papers"]:
            own = [mention for mention in counting if paper_of[mention.id] == row.id]
            if own and all(mention.kind != "ris" for mention in own):
                assert row.times_cited == max(filter(None, (mention.times_cited for mention in own)), default=None)

    def _removed(self):
        return self.model.left_out(v for d in self.decisions if d.action == "remove" for v in d.versions)

    def _hidden(self):
        pruned = {version for decision in self.decisions for version in decision.versions}
        return self.model.hidden(self._removed() | pruned, {decision.mention for decision in self.decisions})

    def _are_related(self, first, second):
        return bool(first.works and second.works if self.is_erratic else first.works & second.works)

    def _are_shown(self, names):
        state = self.state
        return all(int(n[1:]) in state.shown if isinstance(n, str) else state.find(n) in state.records for n in names)

    def _redirects(self):
        """Without the ids of splits that have been undone, which the twin never has."""
        merged = {name for d in self.decisions if d.action == "merge" and not d.is_shaken for name in d.names}
        return [(old, new) for old, new in sorted(self.state.redirects.items()) if old < SPLIT_IDS or old in merged]

    def _mention(self):
        """Decisions are drawn to where there are some already."""
        works = set().union(*(decision.works for decision in self.decisions))
        weights = [4 if mention.entry.work in works else 1 for mention in self.model.mentions]
        return f"m{self.chance.choices(self.model.mentions, weights)[0].id}"

    def _paper(self):
        """Sometimes by an id that redirects."""
        paper_id = self.state.find(self._mention())
        return self.chance.choice([paper_id, paper_id, *(old for old, new in self._redirects() if new == paper_id)])

    def _name(self):
        return self.chance.choice([self._paper, self._paper, self._mention])()

    def _paper_or_one_of_its_mentions(self):
        """Also the paper that is meant. A mention that a split has taken stands for that split's paper alone."""
        name = self._name()
        if isinstance(name, str) and any(d.action in ("split", "remove") and d.names for d in self.decisions):
            name = self._paper()
        row = self.state.stored[int(name[1:])] if isinstance(name, str) else None
        return name, (row.cluster_id or row.paper_id) if row else name

    def _options(self):
        options = self.chance.choice([{}, {}, {"batch_documents": 1}, {"batch_documents": 2, "batch_mentions": 8}])
        if self.is_erratic and (self.chance.random() < 0.5 or not self.events):
            return options | {"coref": {"model": self.chance.choice(self.pair_models)}}
        return options

    def _settings(self, db, options=()):
        files = self.folder / ("files" if db == self.db else "twin-files")
        return Settings.model_validate({"db": db, "files": str(files), "workers": 1} | dict(options))

    def _note(self, what, *more):
        self.counts[what.split()[0]] += 1
        self.log.append(" ".join(map(str, (what, *more))))
