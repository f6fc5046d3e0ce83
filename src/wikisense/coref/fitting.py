"""Fits the default weights of third-person pronouns, and writes data/pronoun_weights.toml.

    python -m wikisense.coref.fitting KB GUM_DEV.conllu GAP_DEVELOPMENT.tsv

KB should hold out the articles of those sets. The fit starts from data/designed_weights.toml.
"""

import argparse
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from wikisense._core.arrays import Array, Bools
from wikisense.coref.document import CorefDocument
from wikisense.coref.mentions import NAME, PRONOUN
from wikisense.coref.model import Weights, default_weights
from wikisense.coref.pairs import MentionPairs
from wikisense.coref.resolver import Resolver, join, pairs_of
from wikisense.coref.training import RankingExamples, chain_numbers, examples_of, fit
from wikisense.files.chains import ChainedText, read_chains
from wikisense.files.gap import GapPassage, Span, read_gap
from wikisense.store.directory import KbDirectory

# How firmly each kind's weights are held to the designed ones.
PRIORS = {"personal": 2.0, "neuter": 3.0, "plural": 3.0}
# GAP marks one pronoun a passage. The others are resolved with the weights of the round before.
ROUNDS = 2
# A name's mention may run on this far past the name that GAP marks.
OVERRUN = 12
# Set after the fit, which leaves them too low for running text: "he ... he", "gave Lee his prize".
SET_BY_DESIGN = {"pronoun": 1.2, "receiver": 1.5}
# These showed no gain in cross-validation, and weigh nothing by default. Trained models weigh them.
UNUSED = (
    *("nearest_owner", "just_before_owner", "opening_phrase", "object_within"),
    *("named_after_pronoun", "named_again_first", "named_first"),
)
HEADER = "# Written by wikisense.coref.fitting, from GAP's and GUM's development sets.\n"
_DATA = Path(__file__).with_name("data")


def designed_weights() -> Weights:
    """The default weights, with those of pronouns as they are before the fit."""
    return default_weights() | tomllib.loads((_DATA / "designed_weights.toml").read_text("utf-8"))


def entity_of(name: Span, document: CorefDocument, clusters: Array) -> Bools:
    """Whether each mention is in a cluster with the name."""
    starts, ends = np.array(document.spans).T
    is_name = (document.table["form"] == NAME) & (ends <= name[1] + OVERRUN)
    is_within = (starts >= name[0]) & (ends <= name[1])
    return np.isin(
        clusters, clusters[(starts < name[1]) & (name[0] < ends) & (is_name | is_within)]
    )


def gap_examples(
    passage: GapPassage, document: CorefDocument, blocks: list[MentionPairs], weights: Weights
) -> Iterator[RankingExamples]:
    """The marked pronoun's candidates. Any mention in the right name's cluster is right."""
    _, span, names = passage
    if span not in document.spans:
        return
    pronoun = document.spans.index(span)
    others = [pairs.among(pairs.anaphors != pronoun) for pairs in blocks]
    clusters = np.array(join(document, others, weights))
    entities = [entity_of(name, document, clusters) for name, _ in names]
    meant = [entity for entity, (_, is_meant) in zip(entities, names, strict=True) if is_meant]
    is_right = meant[0] if meant else ~np.any(entities, axis=0)
    # A chain of pronouns alone may be about the name that is meant, so it is no counter-example.
    is_judged = np.isin(clusters, clusters[document.table["form"] != PRONOUN]) | is_right
    for pairs in blocks:
        own = pairs.among(
            (pairs.anaphors == pronoun) & (is_judged[pairs.antecedents] | (not meant))
        )
        if own.kind == "personal" and is_right[own.antecedents].any():
            yield RankingExamples.of(own, is_right[own.antecedents])


def fit_pronoun_weights(
    resolver: Resolver, gum: Sequence[ChainedText], passages: Sequence[GapPassage]
) -> Weights:
    """GUM's chains teach every kind of pronoun, and GAP's passages add to "he" and "she"."""
    names: dict[str, tuple[str, ...]] = {}
    examples: dict[str, list[RankingExamples]] = {}
    for _, text, chains in gum:
        document = resolver.read(text)
        numbers = chain_numbers(document, [chain for chain in chains if len(chain) > 1])
        for pairs, choices in examples_of(document, numbers):
            names[pairs.kind] = pairs.names
            examples.setdefault(pairs.kind, []).append(choices)
    designed = designed_weights()

    def fitted(kind: str, more: list[RankingExamples]) -> dict[str, float]:
        start = np.array([designed[kind].get(name, 0.0) for name in names[kind]])
        is_used = ~np.isin(names[kind], UNUSED)
        used = [each._replace(features=each.features[is_used]) for each in more + examples[kind]]
        found = np.zeros(len(start))
        found[is_used] = fit(used, start[is_used], PRIORS[kind]).round(1)
        return dict(zip(names[kind], found.tolist(), strict=True))

    documents = [resolver.read(passage.text) for passage in passages]
    read = [(p, d, list(pairs_of(d))) for p, d in zip(passages, documents, strict=True)]
    weights = designed | {kind: fitted(kind, []) for kind in ("neuter", "plural")}
    for _ in range(ROUNDS):
        from_gap = [choices for each in read for choices in gap_examples(*each, weights)]
        weights["personal"] = fitted("personal", from_gap)
    weights["personal"] |= SET_BY_DESIGN
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("kb", "gum", "gap"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    resolver = Resolver(KbDirectory.at(given.kb).open())
    write_weights(fit_pronoun_weights(resolver, read_chains(given.gum), read_gap(given.gap)))


def write_weights(weights: Weights) -> None:
    lines = [HEADER]
    for kind in PRIORS:
        lines += [f"\n[{kind}]\n", *(f"{n} = {w}\n" for n, w in weights[kind].items() if w)]
    (_DATA / "pronoun_weights.toml").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
