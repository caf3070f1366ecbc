"""What `citedb check` looks for. It only reads, and loads a model only where a decision or a doubt calls for one."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeAlias

from sqlalchemy import Connection

from citedb.settings.root import Settings
from citedb.store.database import reading
from citedb.store.facts import fact
from citedb.store.files import files_folder, is_intact, kept_path
from citedb.store.read import checks, damage, damaged_records
from citedb.store.read.descriptors import misdescribed_papers
from citedb.store.read.mentions import exemplars
from citedb.store.write.schema_repairs import schema_faults
from citedb.store.write.search import stale_rows

Finder: TypeAlias = Callable[[Connection, Settings], list[str]]

_EXAMPLES = 5


def faults(settings: Settings) -> list[str]:
    return [fault for found in findings(settings).values() for fault in found]


def findings(settings: Settings) -> dict[Finder, list[str]]:
    found: dict[Finder, list[str]] = {}
    with reading(settings.db) as connection:
        for finder in schema, copies, records, links, entities, decisions, search_index, keys:
            try:
                with connection.begin_nested():
                    found[finder] = finder(connection, settings)
            except Exception as error:  # Damage can make anything fail. Earlier faults explain that better.
                subject = finder.__name__.replace("_", " ")
                is_explained = any(found.get(each) for each in (schema, records, links))
                found[finder] = [] if is_explained else [f"the {subject} cannot be checked: {cause(error)}"]
    return found


def cause(error: Exception) -> str:
    error = getattr(error, "orig", error)
    return (repr(error) if isinstance(error, LookupError) else str(error)).partition("\n")[0]


def schema(connection: Connection, _: Settings) -> list[str]:
    return schema_faults(connection)


def copies(connection: Connection, settings: Settings) -> list[str]:
    folder = files_folder(connection, settings.db, settings.files)
    return [
        f"{uri}: its copy is {'damaged in' if kept_path(folder, sha256).exists() else 'missing from'} {folder}"
        for sha256, uri in damaged_copies(connection, folder).items()
    ]


def damaged_copies(connection: Connection, folder: Path) -> dict[str, str]:
    """The file that each was made of, by its hash."""
    uris = {row.sha256: row.uri for row in damage.documents_with_copies(connection)}
    return {sha256: uri for sha256, uri in uris.items() if not is_intact(folder, sha256)}


def records(connection: Connection, _: Settings) -> list[str]:
    parses, readings = damaged_records.damaged_mentions(connection)
    return [
        *_listed("mentions with a damaged parse", parses, "m"),
        *_listed("mentions with a damaged record", readings, "m"),
        *_listed(
            "papers whose record is damaged or not that of their columns", damaged_records.damaged_papers(connection)
        ),
        *_listed("decisions that cannot be read", damaged_records.damaged_decisions(connection)),
    ]


def links(connection: Connection, _: Settings) -> list[str]:
    found = [f"{rule}: {count:,}" for rule, count in checks.broken_rules(connection).items()]
    return found + _listed("papers with wrong identifiers, keywords or types", misdescribed_papers(connection))


def entities(connection: Connection, _: Settings) -> list[str]:
    return _listed("entities with a damaged profile or record of merges", checks.misjoined_entities(connection))


def decisions(connection: Connection, settings: Settings) -> list[str]:
    if fact(connection, "upgrade") or not damage.shows_decisions(connection):
        return []
    from .replaying import against_decisions

    found = against_decisions(connection, settings)
    return [
        fault for kind, ids in found.items() for fault in _listed(f"{kind} that do not follow from the decisions", ids)
    ]


def search_index(connection: Connection, _: Settings) -> list[str]:
    return _listed("papers that the search index lacks or has wrong", stale_rows(connection))


def keys(connection: Connection, _: Settings) -> list[str]:
    """Some strings and names give no key at all."""
    keyless, unknown = damage.keyless_and_unknown(connection)
    found = _listed("canopy keys of no paper", unknown)
    if len(mentions := exemplars(connection, keyless)):
        from ..storing.keys import cluster_keys

        found += _listed("papers without canopy keys", set(cluster_keys(mentions)[1].tolist()))
    if spellings := damage.spellings(connection, without_keys=True):
        from ..link.keys import entity_keys

        found += _listed("entities without keys", set(entity_keys(spellings)[1].tolist()))
    return found


def _listed(description: str, ids: Collection[int], prefix: str = "") -> list[str]:
    examples = ", ".join(f"{prefix}{i}" for i in sorted(ids)[:_EXAMPLES]) + ", …" * (len(ids) > _EXAMPLES)
    return [f"{description}: {len(ids):,} ({examples})"] if ids else []
