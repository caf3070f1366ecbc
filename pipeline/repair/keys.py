"""The keys under which later mentions find the stored ones."""

import numpy as np

from citedb.coref.blocking import block
from citedb.records.mentions import Ids, MentionTable


def cluster_keys(exemplars: MentionTable) -> tuple[Ids, Ids]:
    """Keys and their owners, side by side."""
    places, keys = block(exemplars).keys(np.arange(len(exemplars)))
    return keys, exemplars.cluster_id[places]
