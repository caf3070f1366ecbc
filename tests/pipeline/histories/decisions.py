"""The model of decisions on papers: what each does when it is made, and what holds while it is in force."""

from dataclasses import dataclass, field

SPLIT_IDS = 1_000_000_000


@dataclass(eq=False)
class Decision:
    action: str
    arguments: tuple
    """As they were typed."""
    id: int = 0
    sides: tuple[list, list] = ((), ())
    """The papers and mentions that it is about."""
    works: set[int] = field(default_factory=set)
    """All that the papers of those were made of."""
    versions: list = field(default_factory=list)
    mention: int = 0
    """What it hides."""
    is_shaken: bool = False
    """An earlier split, on which its ids may have depended, is undone. Only the twin can tell what it means now."""

    @property
    def names(self):
        return [*self.sides[0], *self.sides[1]]


def check_effect(decision, before, after):
    """Of a decision that has just been made."""
    first, second = decision.sides
    papers = {before.find(name) for name in decision.names}
    moved = {m: paper for m, paper in after.paper_of.items() if paper != before.paper_of[m]}
    if decision.action == "merge":
        kept = min(papers, key=lambda paper: (-len(before.members(paper)), paper))
        assert moved == {m: kept for paper in papers - {kept} for m in before.members(paper)}
    elif decision.action == "split" and len(papers) == 1:
        (paper,), (new_id,) = papers, set(moved.values())
        assert moved.keys() < before.members(paper)
        assert new_id >= SPLIT_IDS or before.redirects[new_id] == paper
        if len(decision.arguments) == 1 or type(first[0]) is not type(second[0]):
            assert {f"m{m}" for m in moved} == set(first)
        else:
            assert after.find(first[0]) != after.find(second[0])
    else:
        assert not moved


def check_standing(decisions, state, is_related):
    """Each merge and split holds unless a later one says otherwise, and the latest correction of each field shows."""
    for place, decision in enumerate(decisions):
        later = {other.action for other in decisions[place + 1 :] if is_related(decision, other)}
        first, second = ({state.find(name) for name in side} for side in decision.sides)
        if decision.action == "merge" and not decision.is_shaken and "split" not in later:
            # The models may since have found one of them to be a paper that was removed before.
            assert len(first) == 1 or first - state.records.keys(), decision
        if decision.action == "split" and not decision.is_shaken and "merge" not in later:
            assert not first & second, decision

    for name in "title", "publisher":
        corrections = [d for d in decisions if d.action == "correct" and name in d.arguments[1]]
        due = {state.find(d.names[0]): d for d in corrections if not d.is_shaken}
        for paper, record in state.records.items():
            shown = record.get(name, "")
            possible = [d for d in corrections if d.is_shaken and d.id > getattr(due.get(paper), "id", 0)]
            if shown not in {d.arguments[1][name] for d in possible}:
                assert shown == due[paper].arguments[1][name] if paper in due else "Corrected" not in shown, paper


def removed_papers(decisions, state):
    removals = (d for d in decisions if d.action == "remove" and d.names)
    found = ((state.find(d.names[0]), d.is_shaken) for d in removals)
    return {paper for paper, is_shaken in found if not is_shaken or paper not in state.records}


def check_grouping(decisions, state, work_of):
    """Where the models make no mistake, only splits part a work, and works are joined only by being named together."""
    group = {work: {work} for work in work_of.values()}
    for decision in (d for d in decisions if len(d.sides[0]) > 1):
        joined = set().union(*(group[work] for work in decision.works))
        group |= dict.fromkeys(joined, joined)
    for paper in set(state.paper_of.values()):
        works = {work_of[m] for m in state.members(paper)}
        assert works <= group[min(works)], paper
    for work in group.keys() - set().union(*(d.works for d in decisions if d.action == "split")):
        assert len({paper for m, paper in state.paper_of.items() if work_of[m] == work}) == 1, work
