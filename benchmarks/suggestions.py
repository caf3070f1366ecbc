"""Finding hidden citations, beside popularity: python -m benchmarks.suggestions CORPUS"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from citedb.pipeline import api
from scipy.sparse import csr_array

from citedb.mining.graphs import likely_references, load_graph
from citedb.store.database import reading

SHOWN = 10


def recall(edges: csr_array) -> dict[str, float]:
    """Each citation that another list makes too is hidden in turn. How often is it among the first suggestions?"""
    found = {"citedb": 0.0, "popularity": 0.0}
    hidden = 0
    for row in np.flatnonzero(np.diff(edges.indptr) >= 5):
        others, references = edges[np.arange(edges.shape[0]) != row], edges[[row]].indices
        cited = others.sign().sum(axis=0)
        for target in references[cited[references] > 0]:
            known = references[references != target]
            popularity = np.where(np.isin(np.arange(len(cited)), known), 0, cited)
            for name, scores in ("citedb", likely_references(others, known)), ("popularity", popularity):
                # Ties share the places that are left.
                found[name] += np.clip(
                    (SHOWN - (scores > scores[target]).sum()) / (scores == scores[target]).sum(), 0, 1
                )
            hidden += 1
    return {"hidden": hidden} | {name: 100 * hits / hidden for name, hits in found.items()}


def main(corpus: Path) -> None:
    for name, pattern in ("collection", "documents/collection/*.pdf"), ("wos-physics", "formats/wos-physics.txt"):
        with tempfile.TemporaryDirectory() as folder:
            api.ingest(corpus.glob(pattern), Path(folder, "papers.db"))
            with reading(Path(folder, "papers.db")) as connection:
                figures = recall(load_graph(connection).edges)
        print(f"{name:12}", "  ".join(f"{measure} {value:.4g}" for measure, value in figures.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
