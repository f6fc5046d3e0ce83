"""Scores snippets against judgements, as WiQA did, and gathers the pool to be judged."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense._core.csr import Csr
from wikisense.errors import InputError
from wikisense.export.outputs import writing_to
from wikisense.export.row_formats import Format
from wikisense.files.headers import name_key
from wikisense.files.tables import OpenTable, open_table
from wikisense.results import Result
from wikisense.search.bm25 import saturation
from wikisense.search.wiki_search import WikiSearch
from wikisense.store.calls import StoreCalls
from wikisense.store.disk import replacing
from wikisense.store.generation import Store
from wikisense.wiqa.prose import read_prose
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import dot_products

if TYPE_CHECKING:
    from wikisense.wiki import Wiki

DEPTH = 10
METHODS = ("search", "wiqa", "snippets")
POOL_COLUMNS = ("topic", "source", "hash", "text", "good", "fact")
_COLUMNS = (*POOL_COLUMNS, "known")
_HASH = re.compile(r"h[0-9a-f]{12}")
_YES = re.compile(r"1([.,]0+)?(e\+?0+)?|y|yes|true", re.I)
_NO = re.compile(r"0([.,]0+)?(e\+?0+)?|n|no|false", re.I)
_SEARCHED_PAGES = 50
_FEWEST_WORDS = 5
_K1 = 1.2


class SourcedSentence(NamedTuple):
    source: str
    text: str


class JudgementKey(NamedTuple):
    topic: str
    source: str
    hash: str


class Judgement(NamedTuple):
    is_good: bool  # about the topic, important, and new to its article
    fact: str  # good sentences of a topic that share one are repeats
    is_known: bool = False  # it would be good, but that the article has it


# Each topic's sentences, best first.
Run = Mapping[str, Sequence[SourcedSentence]]


@dataclass(frozen=True)
class Judgements:
    topics: list[str]
    verdicts: dict[JudgementKey, Judgement]


@dataclass(frozen=True, slots=True)
class SnippetScores(Result):
    """Means over the topics. A sentence without a judgement counts as not good."""

    method: str
    topics: int
    mean_yield: float  # good sentences among a topic's first ten
    mrr: float
    p_10: float
    precision: float  # good sentences among those returned, over all topics
    returned: int
    unjudged: int


def sentence_hash(text: str) -> str:
    """Spacing does not count. The letter keeps a spreadsheet from taking it for a number."""
    plain = " ".join(unicodedata.normalize("NFC", text).split())
    return "h" + hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:12]


def run_of(wiki: "Wiki", method: str, topics: Iterable[str], other: "Wiki | None" = None) -> Run:
    if method == "search":
        return {topic: searched(wiki, topic, other) for topic in topics}
    find = partial(wiki.snippets, other=other, method="wiqa" if method == "wiqa" else None)
    return {t: [SourcedSentence(s.title, s.text) for s in find(t, DEPTH)] for t in topics}


def searched(wiki: "Wiki", topic: str, other: "Wiki | None" = None) -> list[SourcedSentence]:
    """The baseline: the whole sentences of other pages that best match the title, by BM25."""
    store, own, query = wiki.store, wiki.store.find_title(topic), topic
    if other is not None:
        from wikisense.wiqa.cross_lingual import topic_across

        across = topic_across(Topic.titled(store, topic), other.store)
        store, own, query = other.store, across.page, across.names[0]
    search = WikiSearch(store)
    asked = search.query(query)
    articles = next(search.rank(asked, _SEARCHED_PAGES, "bm25").rows())[0]
    prose = read_prose(store, articles[articles != own])
    prose = prose.only(prose.is_running)
    if not len(prose.starts):
        return []
    terms = store.terms.vocabulary.count(prose.sentences)
    lengths = np.bincount(terms.entry_rows(), terms.values, terms.size)
    wanted = np.unique(asked.terms.ids)
    counts = dot_products(terms, Csr(np.arange(len(wanted) + 1), wanted, np.ones(len(wanted))))
    scores = saturation(counts, lengths / lengths.mean(), _K1) @ store.terms.idf(wanted)
    best = np.argsort(-scores, stable=True)
    best = best[(scores[best] > 0) & (lengths[best] >= _FEWEST_WORDS)]
    sources = store.pages.titles.strings.texts_of(prose.articles[prose.owners[best]])
    distinct: dict[str, SourcedSentence] = {}
    for source, text in zip(sources, prose.sentences.texts_of(best), strict=True):
        if not text.endswith((":", ",", ";")):
            distinct.setdefault(text, SourcedSentence(source, text))
    return list(distinct.values())[:DEPTH]


def score_run(method: str, run: Run, judgements: Judgements) -> SnippetScores:
    yields, reciprocals, returned, unjudged = [], [], 0, 0
    for topic, found in run.items():
        verdicts = [judgements.verdicts.get(_key(topic, sentence)) for sentence in found[:DEPTH]]
        ranks = list(_good_ranks(verdicts))
        yields.append(len(ranks))
        reciprocals.append(1 / ranks[0] if ranks else 0.0)
        returned, unjudged = returned + len(verdicts), unjudged + verdicts.count(None)
    mean, mrr = float(np.mean(yields)), float(np.mean(reciprocals))
    precision = sum(yields) / max(returned, 1)
    return SnippetScores(method, len(run), mean, mrr, mean / DEPTH, precision, returned, unjudged)


def _good_ranks(verdicts: Iterable[Judgement | None]) -> Iterator[int]:
    seen = set()
    for rank, verdict in enumerate(verdicts, 1):
        if verdict and verdict.is_good and verdict.fact not in seen:
            seen.add(verdict.fact)
            yield rank


def _key(topic: str, sentence: SourcedSentence) -> JudgementKey:
    return JudgementKey(topic, sentence.source, sentence_hash(sentence.text))


def write_pool(path: Path, runs: Sequence[Run], judgements: Judgements) -> int:
    """Writes the sentences that lack a judgement, in an order that hides method and rank."""
    rows = []
    for topic in judgements.topics:
        pooled = {_key(topic, found): found.text for run in runs for found in run[topic]}
        for key in sorted(pooled.keys() - judgements.verdicts.keys(), key=lambda key: key[::-1]):
            rows.append({**key._asdict(), "text": pooled[key], "good": "", "fact": ""})
    form = Format.of(path, POOL_COLUMNS)
    with writing_to(path), replacing(path) as file:
        file.write(form.start() + form.encode(rows))
    return len(rows)


def check_pool_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".tsv"):
        raise InputError(f"A pool is a table to fill in: end {str(path)!r} with .csv or .tsv.")
    with writing_to(path):
        if path.exists():
            raise InputError(f"{path} exists, and may hold judgements. Choose a new name.")


def topic_title(store: Store, title: str, place: str = "") -> str:
    """The page's own title, through redirects."""
    if (page := store.find_title(title)) == ABSENT:
        raise InputError(f"{place}This knowledge base has no page {title!r:.300}.")
    return store.pages.titles.strings.text(page)


def read_judgements(
    paths: Iterable[Path], wiki: StoreCalls, other: StoreCalls | None = None
) -> Judgements:
    """A row whose `good` is empty names a topic, and judges nothing."""
    topics: dict[str, None] = {}
    verdicts: dict[JudgementKey, Judgement] = {}
    for path in paths:
        with open_table(path, ("topic", "source", "good")) as table:
            for place, cells in _named_cells(table):
                topic = topic_title(wiki.store, cells["topic"], place)
                topics[topic] = None
                if not cells["good"]:
                    continue
                source = topic_title((other or wiki).store, cells["source"], place)
                key = JudgementKey(topic, source, _hash_in(cells, place))
                is_known = bool(cells["known"]) and _is_yes(cells, "known", place)
                fact = cells["fact"].casefold() or key.hash
                verdict = Judgement(_is_yes(cells, "good", place), fact, is_known)
                if verdicts.setdefault(key, verdict) != verdict:
                    raise InputError(f"{place}An earlier row judges this sentence otherwise.")
    return Judgements(list(topics), verdicts)


def _named_cells(table: OpenTable) -> Iterator[tuple[str, dict[str, str]]]:
    """For each row, its place for a message, and its cells by column."""
    given = set(map(name_key, table.header))
    if not given & {"text", "hash"}:
        given.add("text")
    wanted = [name for name in _COLUMNS if name in given or name in ("topic", "source", "good")]
    columns = {name: table.column(name) for name in wanted}
    for line, cells in table.rows:
        named = {name: cells[at] for name, at in columns.items()}
        yield f"{table.name}, line {line}: ", dict.fromkeys(_COLUMNS, "") | named


def _hash_in(cells: Mapping[str, str], place: str) -> str:
    """The hash comes first, since editors change a text's quotation marks and accents."""
    if _HASH.fullmatch(cells["hash"].lower()):
        return cells["hash"].lower()
    if cells["hash"]:
        raise InputError(f"{place}{cells['hash']!r:.80} is not a hash: h and 12 hex digits.")
    if not cells["text"]:
        raise InputError(f"{place}The row has neither a sentence's text nor its hash.")
    return sentence_hash(cells["text"])


def _is_yes(cells: Mapping[str, str], column: str, place: str) -> bool:
    is_yes = bool(_YES.fullmatch(cells[column]))
    if not (is_yes or _NO.fullmatch(cells[column])):
        raise InputError(f"{place}`{column}` must be 1, 0, yes or no, not {cells[column]!r:.80}.")
    return is_yes
