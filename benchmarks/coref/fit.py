"""Fits the default weights of third-person pronouns, and writes them to pronoun_weights.toml.

    python -m benchmarks coref.fit KB

KB is the knowledge base that coreference.py builds. The fit starts from designed_weights.toml,
and reads only the development sets of GAP and GUM.
"""

import sys
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

import numpy as np

import wikisense
from benchmarks.coref.quality import designed_weights
from benchmarks.timing import data_folder
from wikisense.coref.document import Document
from wikisense.coref.mentions import NAME, PRONOUN
from wikisense.coref.model import Weights
from wikisense.coref.pairs import Pairs
from wikisense.coref.resolver import Resolver, join, pairs_of
from wikisense.coref.training import Choices, chain_numbers, choices_of, fit
from wikisense.files.chains import read_chains
from wikisense.files.gap import GapPassage, Span, read_gap

# How firmly each kind's weights are held to the designed ones.
PRIORS = {"personal": 2.0, "neuter": 3.0, "plural": 3.0}
# GAP marks one pronoun a passage. The others are resolved with the weights of the round before.
ROUNDS = 2
# A name's mention may run on this far past the name that GAP marks.
OVERRUN = 12
# Set after the fit, which leaves them too low for running text: "he ... he", "gave Lee his prize".
SET_BY_DESIGN = {"pronoun": 1.2, "receiver": 1.5}
HEADER = "# Written by benchmarks/coref/fit.py, from GAP's and GUM's development sets.\n"


def among(pairs: Pairs, chosen: np.ndarray) -> Pairs:
    return pairs._replace(
        anaphors=pairs.anaphors[chosen],
        antecedents=pairs.antecedents[chosen],
        features=pairs.features[:, chosen],
    )


def entity_of(name: Span, document: Document, clusters: np.ndarray) -> np.ndarray:
    """Whether each mention is in a cluster with the name."""
    starts, ends = np.array(document.spans).T
    is_name = (document.table["form"] == NAME) & (ends <= name[1] + OVERRUN)
    is_within = (starts >= name[0]) & (ends <= name[1])
    return np.isin(
        clusters, clusters[(starts < name[1]) & (name[0] < ends) & (is_name | is_within)]
    )


def gap_choices(
    passage: GapPassage, document: Document, blocks: list[Pairs], weights: Weights
) -> Iterator[Choices]:
    _, span, names = passage
    if span not in document.spans:
        return
    pronoun = document.spans.index(span)
    others = [among(pairs, pairs.anaphors != pronoun) for pairs in blocks]
    clusters = np.array(join(document, others, weights))
    entities = [entity_of(name, document, clusters) for name, _ in names]
    meant = [entity for entity, (_, is_meant) in zip(entities, names, strict=True) if is_meant]
    is_right = meant[0] if meant else ~np.any(entities, axis=0)
    # A chain of pronouns alone may be about the name that is meant, so it is no counter-example.
    is_judged = np.isin(clusters, clusters[document.table["form"] != PRONOUN]) | is_right
    for pairs in blocks:
        own = among(
            pairs, (pairs.anaphors == pronoun) & (is_judged[pairs.antecedents] | (not meant))
        )
        if own.kind == "personal" and is_right[own.antecedents].any():
            yield Choices.of(own, is_right[own.antecedents])


def main() -> None:
    resolver, folder = (
        Resolver(wikisense.open(sys.argv[1]).store),
        data_folder() / "eval/coreference",
    )
    names: dict[str, tuple[str, ...]] = {}
    examples: dict[str, list[Choices]] = {}
    for _, text, chains in read_chains(folder / "gum/dev.conllu.gz"):
        document = resolver.read(text)
        numbers = chain_numbers(document, [chain for chain in chains if len(chain) > 1])
        for pairs, choices in choices_of(document, numbers):
            names[pairs.kind] = pairs.names
            examples.setdefault(pairs.kind, []).append(choices)
    designed = designed_weights()

    def fitted(kind: str, more: list[Choices]) -> dict[str, float]:
        start = np.array([designed[kind].get(name, 0.0) for name in names[kind]])
        found = fit(more + examples[kind], start, PRIORS[kind]).round(1).tolist()
        return dict(zip(names[kind], found, strict=True))

    passages = read_gap(folder / "gap/gap-development.tsv.gz")
    documents = [resolver.read(passage.text) for passage in passages]
    read = [(p, d, list(pairs_of(d))) for p, d in zip(passages, documents, strict=True)]
    weights = designed | {kind: fitted(kind, []) for kind in ("neuter", "plural")}
    for _ in range(ROUNDS):
        from_gap = [choices for each in read for choices in gap_choices(*each, weights)]
        weights["personal"] = fitted("personal", from_gap)
    weights["personal"] |= SET_BY_DESIGN

    lines = [HEADER]
    for kind in PRIORS:
        lines += [f"\n[{kind}]\n", *(f"{n} = {w}\n" for n, w in weights[kind].items() if w)]
    target = resources.files("wikisense.coref") / "data/pronoun_weights.toml"
    Path(str(target)).write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
