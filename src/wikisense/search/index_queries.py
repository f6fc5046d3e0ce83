"""`Index`'s calls that search it."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from wikisense._core.display import PerText, Results
from wikisense._core.validation import (
    how_many,
    many,
    many_texts,
    one_flag,
    one_method,
    one_text,
)
from wikisense.errors import InputError
from wikisense.search.filters import conditions_of
from wikisense.search.index_state import IndexState
from wikisense.search.methods import method_parts
from wikisense.search.results import (
    DocumentId,
    DocumentPassage,
    Hit,
    ValueCount,
)
from wikisense.search.searcher import Searcher, SearchRequest, SearchRun
from wikisense.store.generation import Store
from wikisense.text.doc import Doc

if TYPE_CHECKING:
    from wikisense.qa.neural import Neural
    from wikisense.qa.results import Answer
    from wikisense.relatedness.cross_lingual import Bridge

_QUERIES_AT_ONCE = 64
_HITS_AT_ONCE = 1 << 20
_PASSAGES_FOR_AN_ANSWER = 25


class SearchChoices(TypedDict, total=False):
    bridge: "Bridge | None"
    translator: Callable[[str], str] | None
    spaces: Iterable[Any]
    rerank: bool


class IndexQueries(IndexState):
    def search(
        self,
        query: str,
        k: int = 10,
        method: str | None = None,
        *,
        where: dict[str, Any] | None = None,
        explain: bool = False,
        **choices: Unpack[SearchChoices],
    ) -> list[Hit]:
        """Find the documents that best match a query.

        Args:
            query: Plain text: no character is an operator.
            k: The most hits.
            method: "fused" (the default), "bm25", "rm3", "tfidf", "sr-text", "sr-word", or a sum
                such as "bm25+sr-text".
            where: Only documents whose fields match: a value, as in {"year": 2024}; any of a list;
                or a range, as in {"year": {"gte": 2020, "lt": 2025}}.
            explain: Give each hit the concepts that it shares with the query.
            **choices: `bridge` or `translator`, for a query in another language. For "sr-text" and
                "sr-word": `spaces`, the wikis to go by, and `rerank`, to score only BM25's hits.

        Returns:
            The hits, best first, each with its document's text and metadata.

        Raises:
            InputError: The method is unknown, or the filter is malformed.

        Example:
            >>> docs = [{"id": y, "text": "Tigers hunt.", "year": y} for y in (2023, 2024)]
            >>> [hit.id for hit in wiki.index(docs, "notes").search("tiger", where={"year": 2024})]
            [2024]
        """
        searcher, request = self._searcher, self._request(method, where, choices)
        k = min(how_many(k), searcher.index.count)
        return self._hits(searcher, [one_text(query, "query")], k, request, explain)[0]

    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        method: str | None = None,
        *,
        where: dict[str, Any] | None = None,
        explain: bool = False,
        **choices: Unpack[SearchChoices],
    ) -> list[list[Hit]]:
        """`search` for many queries, which is quicker than one by one.

        Args:
            queries: Plain texts.
            k: The most hits for each.
            method: As for `search`.
            where: As for `search`.
            explain: As for `search`.
            **choices: As for `search`.

        Returns:
            Each query's hits.

        Raises:
            InputError: The method is unknown, or the filter is malformed.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes")
            >>> [len(hits) for hits in index.search_many(["tiger", "qqq"])]
            [1, 0]
        """
        searcher, request = self._searcher, self._request(method, where, choices)
        k = min(how_many(k), searcher.index.count)
        batches = _batches(many_texts(queries), k)
        return PerText(
            h for some in batches for h in self._hits(searcher, some, k, request, explain)
        )

    def rank(
        self,
        queries: Iterable[str],
        k: int = 10,
        method: str | None = None,
        *,
        where: dict[str, Any] | None = None,
        **choices: Unpack[SearchChoices],
    ) -> Iterator[tuple[list[DocumentId], list[float]]]:
        """Only the ids and scores of each query's hits: the quickest way to run many.

        Args:
            queries: Plain texts. They are read as the results are.
            k: The most hits for each.
            method: As for `search`.
            where: As for `search`.
            **choices: As for `search`.

        Returns:
            A stream with each query's ids and scores.

        Raises:
            InputError: The method is unknown, or the filter is malformed.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes")
            >>> [ids for ids, scores in index.rank(["tiger"])]
            [['a']]
        """
        searcher, request = self._searcher, self._request(method, where, choices)
        k = min(how_many(k), searcher.index.count)
        for batch in _batches(many_texts(queries), k):
            rows = _ranked(searcher, batch, k, request)[1] if k else [([], [], []) for _ in batch]
            yield from (row[:2] for row in rows)

    def passages(
        self, query: str, k: int = 10, where: dict[str, Any] | None = None
    ) -> list[DocumentPassage]:
        """Find the passages of the documents that best match a query.

        Documents are cut at Markdown headings and sentence ends, into at most 1,000 characters.

        Args:
            query: Plain text.
            k: The most passages.
            where: Only documents whose fields match, as in {"year": 2024}.

        Returns:
            The passages, best first, each with its document's id and metadata, its `start` and
            `end` in that document's text, and its `section`.

        Raises:
            InputError: The filter is malformed.

        Example:
            >>> text = "# Cats\\n## Diet\\nTigers eat deer.\\n## Range\\nThey live in Asia."
            >>> [best] = wiki.index([{"id": "a", "text": text}], "notes").passages("deer", k=1)
            >>> best.section, text[best.start : best.end]
            ('Cats > Diet', 'Tigers eat deer.')
        """
        searcher, query, k = self._searcher, one_text(query, "query"), how_many(k)
        conditions = conditions_of(where, self._wiki.store)
        with searcher.index.reading():
            k = min(k, searcher.index.passages.count)
            return Results(searcher.passages(query, k, conditions) if k else [])

    def ask(
        self,
        question: str,
        k: int = 5,
        where: dict[str, Any] | None = None,
        *,
        neural: "bool | Neural" = False,
    ) -> list["Answer"]:
        """Answer a question from the documents, with the sentence that says so.

        Args:
            question: In English.
            k: The most answers.
            where: Only documents whose fields match, as in {"year": 2024}.
            neural: Also read with a pretrained model, as `Wiki.ask` does.

        Returns:
            Answers as from `Wiki.ask`, best first, each with its document's `id`; none if the
            documents do not say.

        Raises:
            InputError: The question is too long, or the filter is malformed.
            UnsupportedError: The knowledge base is not in English.

        Example:
            >>> docs = [{"id": "a", "text": "The Zorbex factory was opened in 1987."}]
            >>> [answer] = wiki.index(docs, "notes").ask("When was the Zorbex factory opened?", k=1)
            >>> answer.id, "1987" in answer.text
            ('a', True)
        """
        wiki = self._wiki
        question = Doc(one_text(question, "question"), wiki.store).text
        passages = self.passages(wiki._query_of_question(question), _PASSAGES_FOR_AN_ANSWER, where)
        answers = wiki._answer_from_passages(question, passages, k, neural)
        # The reader goes by words, so "JFK" must become the "John F. Kennedy" of the passages.
        if passages and not answers and (other := self._searcher.reworded(question)) != question:
            return wiki._answer_from_passages(other, passages, k, neural)
        return answers

    def counts(
        self, field: str, k: int = 100, where: dict[str, Any] | None = None
    ) -> list[ValueCount]:
        """Count the documents by the values of a field.

        Args:
            field: A field of the metadata; or "entity", in an index that has entities.
            k: The most values.
            where: Only documents whose fields match, as in {"year": 2024}.

        Returns:
            Each `value`, as text, with its `count`; the commonest first.

        Raises:
            InputError: The filter is malformed.

        Example:
            >>> docs = [{"id": n, "text": "", "tags": ["a", "b"][:n]} for n in (1, 2)]
            >>> [(each.value, each.count) for each in wiki.index(docs, "notes").counts("tags")]
            [('a', 2), ('b', 1)]
        """
        index, field, counts = self._searcher.index, one_text(field, "field"), Counter[str]()
        with index.reading():
            passing = index.passing(conditions_of(where, self._wiki.store))
            for segment, span in index.documents.spans.items():
                counts.update(dict(segment.values.counts(field, passing[span])))
            if not counts:
                index.warn_if_unknown(field)
        ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        return Results(itertools.starmap(ValueCount, ordered[: how_many(k)]))

    def _request(self, method: str | None, where: Any, choices: SearchChoices) -> SearchRequest:
        conditions = () if where is None else conditions_of(where, self._wiki.store)
        request = SearchRequest(method_parts(one_method(method)), conditions)
        return _with_choices(request, choices) if choices else request

    def _hits(
        self, searcher: Searcher, texts: list[str], k: int, request: SearchRequest, explain: bool
    ) -> list[list[Hit]]:
        explain, store = one_flag(explain, "explain"), self._wiki.store
        if not k:
            return [Results() for _ in texts]
        run, rows = _ranked(searcher, texts, k, request)
        found: list[list[Hit]] = []
        for query, (ids, scores, numbers) in enumerate(rows):
            reader = searcher.reader(run, query, numbers, store)
            found.append(Results(Hit.deferred(ids, scores, numbers, reader)))
            for hit, number in zip(found[-1], numbers, strict=True) if explain else ():
                with searcher.index.reading():
                    concepts = searcher.concepts(run, query, request, number)
                object.__setattr__(hit, "concepts", concepts)
        return found


def _with_choices(request: SearchRequest, choices: SearchChoices) -> SearchRequest:
    if unknown := choices.keys() - SearchChoices.__annotations__.keys():
        raise TypeError(f"search() got an unexpected keyword argument {min(unknown)!r}")
    given = choices.get("spaces")
    wikis = () if given is None else [given] if hasattr(given, "store") else many(given, "spaces")
    stores = tuple(getattr(wiki, "store", None) for wiki in wikis)
    spaces = tuple(store for store in stores if isinstance(store, Store))
    bridge, translator = choices.get("bridge"), choices.get("translator")
    if spaces != stores:
        raise InputError("The spaces must be a list of wikis from wikisense.open.")
    if translator is not None and not callable(translator):
        raise InputError("A translator is a function from a query to its translation.")
    if spaces and bridge is not None:
        raise InputError("A bridge has its own concepts, so it goes without other spaces.")
    rerank = one_flag(choices.get("rerank"), "rerank")
    return request._replace(bridge=bridge, translator=translator, spaces=spaces, rerank=rerank)


def _batches(texts: Iterable[str], k: int) -> Iterator[list[str]]:
    remaining, size = iter(texts), max(min(_QUERIES_AT_ONCE, _HITS_AT_ONCE // max(k, 1)), 1)
    while batch := list(itertools.islice(remaining, size)):
        yield batch


def _ranked(
    searcher: Searcher, texts: list[str], k: int, request: SearchRequest
) -> tuple[SearchRun, list[tuple[list[DocumentId], list[float], list[int]]]]:
    """Also gives the ids, scores and numbers of each query's hits."""
    with searcher.index.reading():
        run, rows = searcher.find(texts, k, request), []
        documents, scores = run.ranking
        for numbers, row in zip(documents.tolist(), scores.tolist(), strict=True):
            if not row[-1]:
                del numbers[row.index(0) :], row[len(numbers) :]
            rows.append((searcher.index.ids(numbers), row, numbers))
    return run, rows
