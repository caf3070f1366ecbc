"""How much the pair model owes to chance: `python -m benchmarks.retraining CORPUS` trains it five times."""

import sys
import tempfile
from pathlib import Path

from citedb.refine.resolve import resolve
from citedb.settings.coref import CorefSettings
from citedb.settings.root import Settings
from training.coreference import labelled_sets, trained, training_sets
from training.pair_examples import set_examples

RUNS = 5


def main(corpus: Path) -> None:
    sets, untrained = training_sets(corpus, Settings())
    examples = [set_examples(labelled, untrained) for labelled in sets]
    unseen = labelled_sets(corpus, "dev", Settings())
    print("|", " | ".join(labelled.name for labelled in unseen), "|")
    with tempfile.TemporaryDirectory() as folder:
        for run in range(RUNS):
            trained(untrained, sets, examples, run).save(path := Path(folder, f"{run}.npz"))
            settings = Settings(workers=1, coref=CorefSettings(model=path))
            scores = (labelled.scores(resolve(labelled.batch, settings).paper_of)["pair_f1"] for labelled in unseen)
            print("|", " | ".join(f"{score:.2f}" for score in scores), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
