"""The one object that users hold. It checks arguments and delegates."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

from wikisense.arguments import (
    how_many,
    many_lists,
    many_pairs,
    many_texts,
    one_flag,
    one_method,
    one_path,
    one_progress,
    one_text,
)
from wikisense.arrays import ABSENT, F64, Bools
from wikisense.display import Highlighted, PerText, Results
from wikisense.errors import InputError
from wikisense.progress import Progress, silent
from wikisense.relatedness.methods import Method
from wikisense.relatedness.results import Concept, Explanation
from wikisense.store.generation import Store
from wikisense.store.home import Home, default_home
from wikisense.store.info import Info, info_of
from wikisense.store.page import Page, read_page

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from wikisense.answers.asking import Asker
    from wikisense.answers.missing import Snippet
    from wikisense.answers.neural import Neural
    from wikisense.answers.results import Answer
    from wikisense.entities.coreference.resolver import Resolver
    from wikisense.entities.tagger import Entity, Tagger
    from wikisense.export.exporting import ExportSummary
    from wikisense.linking.aliases import Alias
    from wikisense.linking.linker import Linker
    from wikisense.linking.results import Mention
    from wikisense.linking.word_senses import Sense
    from wikisense.relatedness.bridge import Bridge
    from wikisense.relatedness.combined import Combined
    from wikisense.relatedness.measures import Measures
    from wikisense.search.index import Index
    from wikisense.search.options import IndexOptions
    from wikisense.search.results import Hit, PassageHit
    from wikisense.search.wiki_search import WikiSearch

T = TypeVar("T")


def open(path: str | os.PathLike[str] | None = None) -> "Wiki":
    """Open a knowledge base: by default `WIKISENSE_KB`, or the only one in the data folder."""
    return Wiki((default_home() if path is None else Home.at(path)).open())


class Wiki:
    """A knowledge base. It is safe to share between threads, and pickles as its path.

    It stays on the build that it opened, even while that folder is rebuilt.
    """

    def __init__(self, store: Store, aliases: Iterable["Alias"] = ()) -> None:
        self.store = store
        self._aliases = tuple(aliases)

    def __reduce__(self) -> tuple[Any, ...]:
        return Wiki, (self.store, self._aliases)

    def __deepcopy__(self, memo: object) -> "Wiki":
        """It never changes, so scikit-learn's clones can share what it has loaded."""
        return self

    def __repr__(self) -> str:
        info = self.info()
        return f"<Wiki {info.name} with {info.articles:,} articles at {info.path}>"

    def info(self) -> Info:
        """What it holds, and how its build went."""
        return info_of(self.store)

    def verify(self) -> None:
        """Read every array, and raise an error if any is damaged."""
        self.store.verify()

    def page(self, title: str) -> Page | None:
        """The page with this title, following redirects; None if there is none."""
        with self.store.reading():
            number = self.store.find_title(one_text(title, "title"))
            return None if number == ABSENT else read_page(self.store, number)

    def lookup(self, name_or_qid: str, k: int = 5) -> list[Page]:
        """The pages that a name, a misspelt name or a Wikidata id may mean, likeliest first."""
        from wikisense.linking.lookup import lookup

        with self.store.reading():
            return Results(lookup(self.store, one_text(name_or_qid, "name"), how_many(k)))

    def export(
        self,
        table: str,
        out: str | os.PathLike[str],
        *,
        max_chars: int | None = None,
        tables: bool = False,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "ExportSummary":
        """Write pages, links, names or another table to a .jsonl or .parquet file."""
        from wikisense.export.exporting import export

        if out is not None:
            one_path(out, "output")
        return export(
            self.store,
            one_text(table, "table's name"),
            out,
            max_chars=None if max_chars is None else how_many(max_chars, "max_chars"),
            tables=one_flag(tables, "tables"),
            workers=None if workers is None else how_many(workers, "workers", 1),
            progress=one_progress(progress),
        )

    def related(self, text: str, k: int = 10) -> list[Page]:
        """The articles nearest in meaning to a word, title or text, nearest first."""
        with self.store.reading():
            return Results(self._measures.related(one_text(text), how_many(k)))

    def concepts(self, text: str, k: int = 10) -> list[Concept]:
        """The articles that a text is most about, best first."""
        with self.store.reading():
            return Results(self._measures.esa.concepts(one_text(text), how_many(k)))

    def vectors(self, texts: Iterable[str]) -> "csr_matrix":
        """One ESA row of length 1 for each text. `concept_titles` names the columns."""
        with self.store.reading():
            return self._measures.esa.matrix(many_texts(texts))

    def concept_titles(self) -> list[str]:
        """The article of each column of `vectors`."""
        with self.store.reading():
            return self._measures.esa.titles()

    def relatedness(self, a: str, b: str, method: str | Method | None = None) -> float:
        """How related two words, phrases or texts are, from 0 to 1; 0 where nothing is known."""
        return float(self.relatedness_many([(one_text(a), one_text(b))], method)[0])

    def relatedness_many(
        self, pairs: Iterable[tuple[str, str]], method: str | Method | None = None
    ) -> F64:
        """The relatedness of each pair."""
        with self.store.reading():
            return self._measures.scores(many_pairs(pairs), _measure(method))

    def explain(self, a: str, b: str, method: str | Method | None = None) -> Explanation:
        """The relatedness of two texts, with the articles behind it."""
        with self.store.reading():
            return self._measures.named(_measure(method)).explain(one_text(a), one_text(b))

    def knows(self, texts: Iterable[str], method: str | Method | None = None) -> Bools:
        """For each text, whether the measure has anything to go by."""
        with self.store.reading():
            return self._measures.knows(many_texts(texts), _measure(method))

    def bridge(self, other: "Wiki") -> "Bridge":
        """This wiki joined to one in another language, to compare texts and translate terms."""
        from wikisense.relatedness.bridge import Bridge

        return Bridge(self.store, _store_of(other))

    def combine(self, *others: "Wiki") -> "Combined":
        """ESA over this wiki's concepts and those of others, such as a Wiktionary."""
        from wikisense.relatedness.combined import Combined

        return Combined([self.store, *map(_store_of, others)])

    def link(
        self,
        text: str,
        method: str | None = None,
        threshold: float | None = None,
        *,
        names_only: bool = False,
    ) -> list["Mention"]:
        """The mentions in a text, each with its page, in the order of the text."""
        return self.link_many([one_text(text)], method, threshold, names_only=names_only)[0]

    def link_many(
        self,
        texts: Iterable[str],
        method: str | None = None,
        threshold: float | None = None,
        *,
        names_only: bool = False,
    ) -> list[list["Mention"]]:
        """The mentions of each text."""
        choices = method, threshold, one_flag(names_only, "names_only")
        with self.store.reading():
            return _in_their_texts(texts, lambda each: self._linker.link_many(each, *choices))

    def disambiguate(
        self,
        text: str,
        spans: Iterable[tuple[int, int]],
        method: str | None = None,
        threshold: float | None = None,
    ) -> list["Mention"]:
        """One mention for each `(start, end)`. Its title is None where no page fits."""
        with self.store.reading():
            mentions = self._linker.disambiguate(one_text(text), spans, method, threshold)
        return Highlighted(mentions, text)

    def disambiguate_many(
        self,
        texts: Iterable[str],
        spans: Iterable[Iterable[tuple[int, int]]],
        method: str | None = None,
        threshold: float | None = None,
    ) -> list[list["Mention"]]:
        """`disambiguate` for each text, with its own list of spans."""
        each, lists = list(many_texts(texts)), list(many_lists(spans, "spans"))
        if len(each) != len(lists):
            raise InputError(f"There are {len(each):,} texts, but {len(lists):,} lists of spans.")
        with self.store.reading():
            given = zip(each, lists, strict=True)
            mentions = self._linker.disambiguate_many(given, method, threshold)
        return PerText(map(Highlighted, mentions, each))

    def enrich(
        self, title: str, precision: float = 0.98, method: str | None = None
    ) -> list["Mention"]:
        """The links that an article's editors left out, of which about this share are right."""
        with self.store.reading():
            mentions = self._linker.enrich(one_text(title, "title"), precision, method)
        return Highlighted(mentions, lambda: page.text if (page := self.page(title)) else "")

    def senses(self, word: str) -> list["Sense"]:
        """What the wiki's editors link a word to, with counts and examples, commonest first."""
        from wikisense.linking.word_senses import senses

        with self.store.reading():
            return Results(senses(self.store, one_text(word, "word")))

    def entity_type(self, title: str) -> str | None:
        """PER, ORG, LOC or MISC; None for a common concept, or where there is no such page."""
        from wikisense.entities.types import entity_type

        with self.store.reading():
            return entity_type(self.store, one_text(title, "title"))

    def tag(self, text: str) -> list["Entity"]:
        """The names, dates, times, sums of money and percentages in a text, with their labels."""
        return self.tag_many([one_text(text)])[0]

    def tag_many(self, texts: Iterable[str]) -> list[list["Entity"]]:
        """The entities of each text."""
        with self.store.reading():
            return _in_their_texts(texts, self._tagger.tag_many)

    def search(self, query: str, k: int = 10, method: str | None = None) -> list["Hit"]:
        """The wiki's own articles that best match a query. A hit's id is the title."""
        method = one_method(method)
        with self.store.reading():
            return Results(self._searcher.articles(one_text(query, "query"), how_many(k), method))

    def passages(self, query: str, k: int = 10) -> list["PassageHit"]:
        """The wiki's passages that best match a query."""
        with self.store.reading():
            return Results(self._searcher.passages(one_text(query, "query"), how_many(k)))

    def ask(
        self,
        question: str,
        k: int = 5,
        text: str | None = None,
        *,
        neural: "bool | Neural" = False,
    ) -> list["Answer"]:
        """Answers from the wiki, or from one given text, best first; none if it does not say."""
        question = one_text(question, "question")
        document = None if text is None else one_text(text)
        with self.store.reading():
            return Results(self._asker.ask(question, how_many(k), document, neural))

    def snippets(self, title: str, k: int = 10, *, other: "Wiki | None" = None) -> list["Snippet"]:
        """What an article is missing: sentences from other pages, or from another wiki's."""
        from wikisense.answers.missing import snippets

        source = None if other is None else _store_of(other)
        with self.store.reading():
            return Results(snippets(self.store, one_text(title, "title"), how_many(k), source))

    def corefer(
        self,
        text: str,
        *,
        wikipedia: bool = True,
        wordnet: str | os.PathLike[str] | None = None,
        model: str | os.PathLike[str] | None = None,
    ) -> list[list[tuple[int, int]]]:
        """The mentions that refer to one thing, as clusters of `(start, end)`."""
        wikipedia = one_flag(wikipedia, "wikipedia")
        wordnet = None if wordnet is None else one_path(wordnet, "WordNet folder")
        model = None if model is None else one_path(model, "model's path")
        with self.store.reading():
            clusters = self._resolver.clusters(one_text(text), wikipedia, wordnet, model)
        return Highlighted(clusters, text)

    def index(
        self,
        docs: Iterable[Mapping[str, Any]],
        path: str | os.PathLike[str],
        *,
        options: "IndexOptions | None" = None,
    ) -> "Index":
        """Make a lasting search index of your documents: dicts or rows with `id` and `text`."""
        from wikisense.search.index import Index

        return Index.create(self.store, docs, path, options)

    def open_index(self, path: str | os.PathLike[str]) -> "Index":
        """Open an index that was made with this knowledge base, or an earlier build of it."""
        from wikisense.search.index import Index

        return Index.open(self.store, path)

    def with_aliases(self, path: str | os.PathLike[str]) -> "Wiki":
        """The same knowledge base, also linking the entities and aliases of a small file."""
        from wikisense.linking.aliases import read_aliases

        return Wiki(self.store, read_aliases(one_path(path, "aliases' path")))

    @cached_property
    def _linker(self) -> "Linker":
        from wikisense.linking.linker import Linker

        return Linker(self.store, self._aliases)

    @cached_property
    def _tagger(self) -> "Tagger":
        from wikisense.entities.tagger import Tagger

        return Tagger(self.store)

    @cached_property
    def _searcher(self) -> "WikiSearch":
        from wikisense.search.wiki_search import WikiSearch

        return WikiSearch(self.store)

    @cached_property
    def _asker(self) -> "Asker":
        from wikisense.answers.asking import Asker

        return Asker(self.store)

    @cached_property
    def _resolver(self) -> "Resolver":
        from wikisense.entities.coreference.resolver import Resolver

        return Resolver(self.store)

    @cached_property
    def _measures(self) -> "Measures":
        from wikisense.relatedness.measures import Measures

        return Measures(self.store)


def _in_their_texts(
    texts: Iterable[str], find: Callable[[Iterator[str]], list[list[T]]]
) -> list[list[T]]:
    """`texts` is read once, since it may be a generator."""
    checked, kept = itertools.tee(many_texts(texts))
    return PerText(map(Highlighted, find(checked), kept))


def _measure(method: str | Method | None) -> str | Method | None:
    for name, value in vars(method).items() if isinstance(method, Method) else ():
        if not isinstance(value, str | Real | list | tuple | set | frozenset | None):
            raise InputError(f"A Method's {name} cannot be of type {type(value).__name__}.")
    return one_method(method, Method)


def _store_of(other: object) -> Store:
    if not isinstance(other, Wiki):
        raise InputError(f"Expected a Wiki from wikisense.open, not {type(other).__name__}.")
    return other.store
