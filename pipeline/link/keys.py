"""The keys under which later names find the stored entities."""

from collections.abc import Sequence

import numpy as np

from citedb.entities.names import NAMINGS
from citedb.entities.spellings import Spellings
from citedb.records.mentions import Ids
from citedb.store.bulk import AnyRow
from citedb.store.read.links import spelling_in


def entity_keys(spellings: Sequence[AnyRow]) -> tuple[Ids, Ids]:
    keys, owners = [], []
    for kind in NAMINGS:
        entity_of = {spelling_in(row): row.entity for row in spellings if row.kind == kind}
        keyed = Spellings(kind, dict.fromkeys(entity_of, 1))
        keys.append(keyed.keys)
        owners.append(keyed.key_entities(list(entity_of.values())))
    return np.concatenate(keys), np.concatenate(owners)
