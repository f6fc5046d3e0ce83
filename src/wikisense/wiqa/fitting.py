"""Fits the models of the default method, and writes data/weights.toml.

    python -m wikisense.wiqa.fitting KB JUDGEMENTS.csv ENCODER [--without TITLES.txt]

The model `restated` learns from the wiki alone. The others learn from a table of judgements with
the columns `good` and `known`. `--without` names the topics that are kept for a test.
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from wikisense._core.arrays import Array, Bools
from wikisense._core.strings import Strings
from wikisense.files.lines import read_lines
from wikisense.ml.encoders.encoder import Encoder
from wikisense.ml.logistic import fit_logistic
from wikisense.store.calls import StoreCalls
from wikisense.store.directory import KbDirectory
from wikisense.store.encoding import WikiEncoder
from wikisense.store.generation import Store
from wikisense.wiqa.candidates import Candidates, candidates_for
from wikisense.wiqa.evaluation import JudgementKey, Judgements, read_judgements, sentence_hash
from wikisense.wiqa.form_features import Features, form_features
from wikisense.wiqa.learned import ABOUT, STANDALONE, Linear
from wikisense.wiqa.meaning_features import meaning_of
from wikisense.wiqa.novelty import statements
from wikisense.wiqa.overlap_features import overlap_with
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import binary_rows, content_terms, dot_products, idf_weighted

# The topics that `restated` learns from, and the pages read for each.
TOPICS, _PAGES, _FEWEST_LINKS, _MOST_LINKS, _FEWEST_BYTES = 1200, 36, 8, 80, 6000
# Two sentences state one fact if they share this many terms, with this much of their weight.
_SHARED_TERMS, _SHARED_WEIGHT = 3, 0.3
# The inverse variance of each model's prior, on standardised features.
_PRIORS = {"restated": 1.0, "importance": 60.0, "known": 10.0}
# The judged sentences were chosen for these two, so they say little about them.
_PRIOR_WEIGHTS = {"role": 0.5, "standalone": 0.5}
# What each model reads was chosen by cross-validation over topics.
_IMPORTANCE = (
    *ABOUT,
    *STANDALONE,
    *("restated", "set_off", "possessor", "mention_place", "common_noun", "long", "names"),
    *("no_names", "quoted", "notable", "in_lead", "depth", "page_on_concept", "subtopic"),
    *("shared_links", "in_one_statement", "in_article", "rare_in_one_place", "page_named_often"),
    "statements",
)
_KNOWN = (
    *("in_one_place", "names_in_one_place", "new_near_mention", "new_year", "with_its_year"),
    *("page_named", "length", "is_link"),
)
_MEANING = {
    "importance": (
        *("nearest_meaning", "near_meanings", "mean_meaning", "near_name", "page_near_article"),
    ),
    "known": ("nearest_with_words", "nearest_beside_name"),
}
_HEADER = "# Written by wikisense.wiqa.fitting. Each feature has its weight, and then its mean.\n"


def are_restated(found: Candidates, said: list[str]) -> Bools:
    """Whether each sentence gives the fact of one of the statements."""
    store, name = found.topic.store, found.topic.terms
    asked = idf_weighted(store, found.terms, name)
    known = idf_weighted(store, content_terms(store, Strings.from_texts(said)), name)
    own, other = (np.bincount(rows.entry_rows(), rows.values, rows.size) for rows in (asked, known))
    # Dice's coefficient, which a constant keeps low for two short sentences.
    dice = 2 * dot_products(asked, binary_rows(known)) / (own[:, None] + other + 8)
    counts = dot_products(binary_rows(asked), binary_rows(known))
    return np.asarray(((dice > _SHARED_WEIGHT) & (counts >= _SHARED_TERMS)).any(axis=1))


def wiki_examples(store: Store, titles: Iterable[str]) -> Features:
    """Sentences of other pages, labelled by whether the topic's editors wrote the same fact.

    The features cannot see the article's sentences. So a model of them learns which sentences
    would have restored one that was hidden.
    """
    parts = []
    for title in titles:
        topic = Topic.titled(store, title)
        if (found := candidates_for(topic, _PAGES)) and (said := statements(store, topic.page)):
            parts.append(form_features(found) | {"is_restated": are_restated(found, said)})
    return _stacked(parts)


def judged_examples(store: Store, judged: Judgements, encoder: WikiEncoder) -> Features:
    """All the features of the judged sentences, with their labels and their topics' numbers."""
    parts = []
    for number, title in enumerate(judged.topics):
        topic = Topic.titled(store, title)
        if not ((found := candidates_for(topic)) and (said := statements(store, topic.page))):
            continue
        sources = store.pages.titles.strings.texts_of(found.articles)
        hashes = map(sentence_hash, found.wording.sentences.texts())
        keys = [JudgementKey(title, *both) for both in zip(sources, hashes, strict=True)]
        chosen = np.flatnonzero([key in judged.verdicts for key in keys])
        if not len(chosen):
            continue
        verdicts, overlap = [judged.verdicts[keys[at]] for at in chosen], overlap_with(found, said)
        features = {n: v[chosen] for n, v in (form_features(found) | overlap.features).items()}
        features |= meaning_of(found, chosen, said, overlap.likeness[chosen], encoder).features
        features["is_good"] = np.array([verdict.is_good for verdict in verdicts])
        features["is_known"] = np.array([verdict.is_known for verdict in verdicts])
        parts.append(features | {"topic": np.full(len(chosen), number)})
    return _stacked(parts)


def _stacked(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def fit_linear(features: Features, names: Sequence[str], labels: Array, prior: float) -> Linear:
    columns = np.array([features[name] for name in names], np.float64)
    means = np.nanmean(columns, axis=1)
    # The fit's prior is a unit Gaussian, so a feature's scale sets how firmly it is held.
    scales = (np.nanstd(columns, axis=1) + 1e-6) * np.sqrt(prior)
    inputs = np.nan_to_num((columns - means[:, None]) / scales[:, None])
    start = np.array([_PRIOR_WEIGHTS.get(name, 0.0) for name in names]) * scales
    fitted = fit_logistic(np.vstack([inputs, np.ones(len(labels))]), labels, np.append(start, 0))
    weights = fitted[:-1] / scales
    bias = float(fitted[-1] - weights @ means)
    return Linear(bias, *(dict(zip(names, v.tolist(), strict=True)) for v in (weights, means)))


def fit_models(from_wiki: Features, judged: Features) -> dict[str, Linear]:
    names = [name for name in from_wiki if name != "is_restated"]
    restated = fit_linear(from_wiki, names, from_wiki["is_restated"], _PRIORS["restated"])
    judged = judged | {"restated": restated.log_odds(judged)}
    matters = judged["is_good"] | judged["is_known"]
    # Nobody asks whether the article has a sentence that does not matter.
    important = {name: values[matters] for name, values in judged.items()}
    tasks = {
        "importance": (judged, _IMPORTANCE, matters),
        "known": (important, _KNOWN, important["is_known"]),
    }
    fitted = {"restated": restated}
    for name, (features, read, labels) in tasks.items():
        fitted[name] = fit_linear(features, read, labels, _PRIORS[name])
        more = *read, *_MEANING[name]
        fitted[f"{name}_with_encoder"] = fit_linear(features, more, labels, _PRIORS[name])
    return fitted


def training_topics(store: Store, without: Iterable[str], count: int = TOPICS) -> list[str]:
    """Full articles that some others link to, drawn by a seed. Hubs would take too long."""
    articles = store.pages.articles
    links = store.links.incoming.lengths[: store.pages.article_count]
    fits = (links >= _FEWEST_LINKS) & (links <= _MOST_LINKS) & (articles.flags == 0)
    fits &= articles.text_lengths > _FEWEST_BYTES
    pages = np.setdiff1d(np.flatnonzero(fits), [store.find_title(title) for title in without])
    return store.pages.titles.strings.texts_of(np.random.default_rng(0).permutation(pages)[:count])


def write_models(fitted: dict[str, Linear]) -> None:
    lines = [_HEADER]
    for name, (bias, weights, means) in fitted.items():
        lines.append(f"\n[{name}]\nbias = {bias:.3f}\n")
        lines += (f"{f} = [{weight:.3f}, {means[f]:.3f}]\n" for f, weight in weights.items())
    (Path(__file__).with_name("data") / "weights.toml").write_text("".join(lines), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("judgements", type=Path)
    parser.add_argument("encoder")
    parser.add_argument("--without", type=Path, metavar="TITLES")
    given = parser.parse_args()
    store = KbDirectory.at(given.kb).open()
    judged = read_judgements([given.judgements], StoreCalls(store))
    tested = [line.strip() for line in read_lines(given.without)] if given.without else []
    from_wiki = wiki_examples(store, training_topics(store, [*judged.topics, *tested]))
    encoder = WikiEncoder(Encoder(given.encoder), store)
    write_models(fit_models(from_wiki, judged_examples(store, judged, encoder)))


if __name__ == "__main__":
    main()
