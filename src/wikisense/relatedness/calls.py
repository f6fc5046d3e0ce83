"""`Wiki`'s calls for relatedness, text vectors and classification."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING

from wikisense._core.arrays import F32, F64, Bools
from wikisense._core.display import Results
from wikisense._core.validation import how_many, many_pairs, many_texts, one_method, one_text
from wikisense.errors import InputError
from wikisense.relatedness.labels import checked_labels
from wikisense.relatedness.methods import CONCEPT_METHODS, Method
from wikisense.relatedness.results import Concept, Explanation, LabelScore
from wikisense.store.calls import StoreCalls, store_of
from wikisense.store.page import Page

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.relatedness.esa.combined import Combined
    from wikisense.relatedness.measures import Measures
    from wikisense.wiki import Wiki


class RelatednessCalls(StoreCalls):
    def related(self, text: str, k: int = 10) -> list[Page]:
        """The articles nearest in meaning to a word, title or text, nearest first.

        Args:
            text: A word, title or text.
            k: The most articles to return.

        Returns:
            Pages, each with a `score` from 0 to 1. There are none if no word is known.

        Raises:
            InputError: The text is not a str, or k is not a whole number.

        Example:
            >>> wiki.related("the fastest animal on land", k=1)[0].title
            'Cheetah'
        """
        with self.store.reading():
            return Results(self._measures.related(one_text(text), how_many(k)))

    def concepts(self, text: str, k: int = 10, method: str | None = None) -> list[Concept]:
        """The articles that a text is most about, best first.

        Args:
            text: A word or text.
            k: The most articles to return.
            method: By default, the words of a short text choose each other's senses. With "esa",
                the concepts are the heaviest of the text's row in `vectors`.

        Returns:
            Concepts, each with a `title` and a `weight`. There are none if no word is known.

        Raises:
            InputError: The text is not a str, k is not a whole number, or the method is unknown.

        Example:
            >>> wiki.concepts("Jaguar (Panthera onca)", k=1)[0].title
            'Jaguar'
        """
        name = CONCEPT_METHODS[0] if method is None else one_method(method).strip().lower()
        if name not in CONCEPT_METHODS:
            choices = ", ".join(CONCEPT_METHODS)
            raise InputError(f"There is no method {method!r}. Choose from: {choices}.")
        with self.store.reading():
            source = self._measures.esa if name == "esa" else self._measures
            return Results(source.concepts(one_text(text), how_many(k)))

    def vectors(self, texts: Iterable[str]) -> "csr_matrix":
        """One sparse ESA row for each text, with a column for each article.

        Args:
            texts: The texts. A missing one counts as empty.

        Returns:
            A SciPy matrix of float32. A row has length 1, or is empty if no word is known.
            `concept_titles` names the columns.

        Raises:
            InputError: The texts are not an iterable of str.

        Example:
            >>> row = wiki.vectors(["a piano"])
            >>> wiki.concept_titles()[row.argmax()]
            'Piano'
        """
        with self.store.reading():
            return self._measures.esa.matrix(many_texts(texts))

    def concept_titles(self) -> list[str]:
        """The article of each column of `vectors`.

        Returns:
            A title for each column.

        Example:
            >>> len(wiki.concept_titles()) == wiki.vectors([]).shape[1]
            True
        """
        with self.store.reading():
            return self._measures.esa.titles()

    def embed(self, texts: Iterable[str]) -> F32:
        """One dense vector of length 1 for each text, for a vector database or clustering.

        Vectors can be compared only if they come from the same build and the same encoder.

        Args:
            texts: The texts. A missing one counts as empty.

        Returns:
            A float32 array with a row for each text. With an encoder, each row joins the wiki's
            vector and the encoder's.

        Raises:
            InputError: The texts are not an iterable of str.

        Example:
            >>> lion, tiger, piano = wiki.embed(["lion", "tiger", "piano"])
            >>> bool(lion @ tiger > lion @ piano)
            True
        """
        with self.store.reading():
            return self._measures.embedder.embed(many_texts(texts))

    def classify(
        self, texts: Iterable[str], labels: Iterable[str] | Mapping[str, str | Iterable[str]]
    ) -> list[list[LabelScore]]:
        """Sort texts into your own labels, with no training.

        Args:
            texts: The texts. A missing one counts as empty.
            labels: A list of words or descriptions, or a dict from each label to a description or
                a list of examples.

        Returns:
            For each text, every label with its `score` from 0 to 1, best first. A text's scores
            need not add up to 1, and are all 0 if nothing ties it to any label.

        Raises:
            InputError: The texts are not an iterable of str, or a label is blank or repeated.

        Example:
            >>> texts = ["Lions hunt zebras.", "Mozart wrote operas."]
            >>> [labels[0].label for labels in wiki.classify(texts, ["music", "animals"])]
            ['animals', 'music']
        """
        checked, given = checked_labels(labels), many_texts(texts)
        with self.store.reading():
            return self._measures.classifier(checked).classify(given)

    def relatedness(self, a: str, b: str, method: str | Method | None = None) -> float:
        """How related two words, phrases or texts are, from 0 to 1.

        Args:
            a: The first text.
            b: The second text.
            method: A measure's name, or a `Method` with its settings. The default is the blend,
                which is the one that uses an encoder.

        Returns:
            A symmetric score. It is 0 if either text is unknown.

        Raises:
            InputError: A text is not a str, or the method is unknown.
            UnsupportedError: The knowledge base lacks what the method needs.

        Example:
            >>> wiki.relatedness("lion", "tiger") > wiki.relatedness("lion", "piano")
            True
        """
        pair = one_text(a), one_text(b)
        with self.store.reading():
            return float(self._measures.scores(iter([pair]), _measure(method))[0])

    def relatedness_many(
        self, pairs: Iterable[tuple[str, str]], method: str | Method | None = None
    ) -> F64:
        """The relatedness of each pair of texts, which is faster than a call for each.

        Args:
            pairs: Pairs of texts, or a table of two columns.
            method: As for `relatedness`.

        Returns:
            An array with a score for each pair.

        Raises:
            InputError: An item is not a pair of texts, or the method is unknown.
            UnsupportedError: The knowledge base lacks what the method needs.

        Example:
            >>> wiki.relatedness_many([("lion", "Lion"), ("lion", "")])
            array([1., 0.])
        """
        with self.store.reading():
            return self._measures.scores(many_pairs(pairs), _measure(method))

    def explain(self, a: str, b: str, method: str | Method | None = None) -> Explanation:
        """The relatedness of two texts, with the articles, paths and words behind it.

        Args:
            a: The first text.
            b: The second text.
            method: As for `relatedness`.

        Returns:
            An `Explanation`. If its `score` is 0, its `note` says why.

        Raises:
            InputError: A text is not a str, or the method is unknown.
            UnsupportedError: The knowledge base lacks what the method needs.

        Example:
            >>> wiki.explain("tiger", "lion", "path").paths
            [['Tiger', 'Category:Big cats', 'Lion']]
        """
        with self.store.reading():
            return self._measures.named(_measure(method)).explain(one_text(a), one_text(b))

    def knows(self, texts: Iterable[str], method: str | Method | None = None) -> Bools:
        """For each text, whether the measure has anything to go by.

        Args:
            texts: The texts.
            method: As for `relatedness`.

        Returns:
            An array of booleans. An unknown text scores 0 with every other.

        Raises:
            InputError: The texts are not an iterable of str, or the method is unknown.
            UnsupportedError: The knowledge base lacks what the method needs.

        Example:
            >>> wiki.knows(["lion", "xyzzy"]).tolist()
            [True, False]
        """
        with self.store.reading():
            return self._measures.knows(many_texts(texts), _measure(method))

    def bridge(self, other: "Wiki") -> "Bridge":
        """This wiki joined to one in another language, to compare texts and translate terms.

        Args:
            other: The wiki of the second text in each pair.

        Returns:
            A `Bridge`, which works through the articles that both wikis have. It also uses this
            wiki's encoder, if there is one, which should then be multilingual.

        Raises:
            InputError: `other` is not a `Wiki`.
            UnsupportedError: No language link or Wikidata id joins the two wikis.

        Example:
            >>> pages = [{"title": "Panthera leo", "text": "El león es un gran felino."}]
            >>> spanish = wikisense.build(pages, "spanish", lang="es")
            >>> wiki.bridge(spanish).translate("lion")
            'Panthera leo'
        """
        from wikisense.relatedness.cross_lingual import Bridge

        return Bridge(self.store, store_of(other), self.encoder)

    def combine(self, *others: "Wiki") -> "Combined":
        """ESA over this wiki's concepts and those of others, such as a Wiktionary.

        Args:
            *others: More wikis in the same language.

        Returns:
            A `Combined`, which has `relatedness`, `relatedness_many`, `explain` and `concepts`.

        Raises:
            InputError: One of them is not a `Wiki`, or is in another language.

        Example:
            >>> round(wiki.combine(wiki).relatedness("lion", "Lion"), 3)
            1.0
        """
        from wikisense.relatedness.esa.combined import Combined

        return Combined([self.store, *map(store_of, others)])

    @cached_property
    def _measures(self) -> "Measures":
        from wikisense.relatedness.measures import Measures

        return Measures(self.store, self.encoder)


def _measure(method: str | Method | None) -> str | Method | None:
    for name, value in vars(method).items() if isinstance(method, Method) else ():
        if not isinstance(value, str | Real | list | tuple | set | frozenset | None):
            raise InputError(f"A Method's {name} cannot be of type {type(value).__name__}.")
    return one_method(method, Method)
