"""Putting freshly clustered entities in the place of the old ones."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, delete, select, update

from citedb.store.bulk import among, insert_rows, next_id, update_rows
from citedb.store.read.links import origin, stored_entities
from citedb.store.read.rebuilds import SIGNED, Signed
from citedb.store.schema.core import decisions
from citedb.store.schema.entities import all_authorships, entities, entity_joins, entity_keys, entity_names, name_uses
from citedb.store.write.entities import Standing, describe, drop_entities, hold_identifiers, save_standings

_a, _e, _j, _k = all_authorships.c, entities.c, entity_joins.c, entity_keys.c
_AT_ONCE = 50_000


def set_spellings_aside(connection: Connection) -> None:
    """Without a kind or keys, the linker finds none of them, until `place_spellings`."""
    connection.execute(update(entity_names).values(kind=""))
    connection.execute(delete(entity_keys))


def take_links(connection: Connection, papers: Sequence[int], people: set[int] | None) -> list[Signed]:
    """All of these papers, or only the authorships of some people. Gives the authorships."""
    removal = delete(all_authorships).where(among(_a.paper_id, papers))
    if people is None:
        connection.execute(delete(name_uses).where(among(name_uses.c.paper_id, papers)))
    else:
        removal = removal.where(among(origin(all_authorships), people))
    return sorted(map(Signed._make, connection.execute(removal.returning(*SIGNED))))


def place_authorships(connection: Connection, rows: Iterable[tuple[int, int, int]]) -> None:
    """Each is the entity, the paper and the position."""
    update_rows(connection, all_authorships, ["entity_id"], rows, keys=("paper_id", "position"))


def place_spellings(connection: Connection, places: Mapping[int, tuple[str, int]], same: Mapping[int, int]) -> None:
    """`places` are kinds and entities. `same` has the new spellings that an old one stands for."""
    rows = ((*place, None, i) for i, place in places.items())
    update_rows(connection, entity_names, ("kind", "entity_id", "moved_from"), rows)
    update_rows(connection, name_uses, ["name_id"], ((old, new) for new, old in same.items()), keys=["name_id"])
    connection.execute(delete(entity_names).where(among(entity_names.c.id, same)))


def hand_over(connection: Connection, heirs: Mapping[int, int]) -> None:
    """Each fresh row leaves its description and keys to its heir, unless that is itself."""
    leaving = sorted(row for row, heir in heirs.items() if row != heir)
    keys = connection.execute(delete(entity_keys).where(among(_k.entity_id, leaving)).returning(*_k))
    moved = {(key, heirs[row]) for key, row in keys}
    kept = connection.execute(select(entity_keys).where(among(_k.entity_id, {heir for _, heir in moved})))
    insert_rows(connection, entity_keys, _k.keys(), sorted(moved.difference(map(tuple, kept))))
    for start in range(0, len(leaving), _AT_ONCE):
        part = leaving[start : start + _AT_ONCE]
        describe(connection, {heirs[each.id]: each.description for each in stored_entities(connection, "id", part)})
        drop_entities(connection, set(part))


def redirect(connection: Connection, heirs: Mapping[int, int]) -> None:
    """Each of these rows is its heir or merged into it, with no decision laid over it and nothing counted."""
    joins = connection.execute(select(_j.gone_id, _j.heir_id).where(among(_j.gone_id, heirs))).all()
    holding = {gone for gone, heir in joins if heirs[gone] != gone and heirs[gone] == heirs.get(heir)}
    connection.execute(delete(entity_joins).where(among(_j.gone_id, {gone for gone, _ in joins} - holding)))
    merged = {row: heir for row, heir in sorted(heirs.items()) if row != heir}
    new = enumerate((row for row in merged if row not in holding), next_id(connection, _j.id))
    turn = next_id(connection, decisions.c.id) - 1
    insert_rows(connection, entity_joins, _j.keys(), [(i, row, merged[row], turn, False) for i, row in new])

    update_rows(connection, entities, ["merged_into"], ((merged.get(row), row) for row in heirs))
    save_standings(connection, {row: Standing(heir, False, None, None, None) for row, heir in heirs.items()})
    connection.execute(update(entities).where(among(_e.id, merged)).values(block=None, profile=None))
    hold_identifiers(connection, dict.fromkeys(merged, ()))
