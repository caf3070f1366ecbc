"""The keys under which later mentions and names find the stored ones."""

from collections.abc import Sequence

import numpy as np

from citedb.coref.blocking import block
from citedb.entities.names import NAMINGS
from citedb.entities.spellings import Spellings
from citedb.records.mentions import Ids, MentionTable
from citedb.store.bulk import AnyRow
from citedb.store.read.links import spelling_in


def cluster_keys(exemplars: MentionTable) -> tuple[Ids, Ids]:
    """Keys and their owners, side by side."""
    places, keys = block(exemplars).keys(np.arange(len(exemplars)))
    return keys, exemplars.cluster_id[places]


def entity_keys(spellings: Sequence[AnyRow]) -> tuple[Ids, Ids]:
    keys, owners = [], []
    for kind in NAMINGS:
        entity_of = {spelling_in(row): row.entity for row in spellings if row.kind == kind}
        keyed = Spellings(kind, dict.fromkeys(entity_of, 1))
        keys.append(keyed.keys)
        owners.append(keyed.key_entities(list(entity_of.values())))
    return np.concatenate(keys), np.concatenate(owners)
