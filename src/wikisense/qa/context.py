"""The gathered passages as arrays of sentences and words, matched against the question."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, Array, Bools, rows_of
from wikisense._core.strings import Strings
from wikisense.qa.english import english, pattern_of_stems, stemmed
from wikisense.qa.keywords import WeightedKeywords
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.question import NUMERIC
from wikisense.qa.results import Answer
from wikisense.qa.retrieval import ContextPassage
from wikisense.text.alphabet import CAPITAL
from wikisense.text.normalisation import normal_form
from wikisense.text.sentences import in_characters, sentence_spans
from wikisense.text.terms import Words, words_of
from wikisense.text.tokens import tokenise_spans

SENTENCES = 45
# What a learned cue adds to the worth of a sentence of the topic's page. A keyword adds up to 2.
_TELLING = 0.7


class QuestionContext:
    """The sentences that best match a question, best first, and their tokens.

    `text` has a line for each sentence, and `starts` and `ends` count its code points. The tables
    `in_sentence`, `with_title`, `with_previous` and `in_passage` have a row for each sentence and
    a column for each keyword. They say how well it matches, with ever more text around it.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        keywords: WeightedKeywords,
        passages: list[ContextPassage],
        size: int = SENTENCES,
    ) -> None:
        self.knowledge, self.keywords, self.passages = knowledge, keywords, passages
        self.question = keywords.question
        self._choose_sentences(size)
        self._read_words()

    def _choose_sentences(self, size: int) -> None:
        keywords, alphabet, passages = self.keywords, self.knowledge.store.alphabet, self.passages
        data, bounds = Strings.from_texts(passage.text + "\n" for passage in passages)
        starts, ends = sentence_spans(data, "en")
        owners = np.searchsorted(bounds, starts, "right") - 1
        own = keywords.in_texts(Words.of(tokenise_spans(data, starts, ends, alphabet)))
        labels = [*(p.title or "" for p in passages), *(p.section for p in passages)]
        headings = words_of(Strings.from_texts(map(normal_form, labels)), alphabet)
        in_titles, in_sections = np.split(keywords.in_texts(headings), 2)
        titled = np.maximum(own, np.maximum(in_titles, in_sections)[owners])
        is_first = np.diff(owners, prepend=-1) > 0
        nearby = np.maximum(titled, np.roll(own, 1, 0) * ~is_first[:, None])
        whole = np.zeros_like(in_titles)
        np.maximum.at(whole, owners, titled)

        scores = np.array([passage.score for passage in passages])
        scores = (scores / scores.max())[owners]
        is_lead = is_first & np.array([passage.is_lead for passage in passages])[owners]
        worth = (own / 2 + titled + nearby / 2) @ keywords.weights + scores + is_lead / 5
        lines = Strings.from_spans(data, starts, ends).texts()
        is_topic = np.array([passage.is_topic for passage in passages])[owners]
        worth += is_topic / 5
        if pattern := pattern_of_stems(keywords.telling_stems):
            worth += is_topic * [bool(pattern.search(line)) for line in lines] * _TELLING
        if self.question.answer_type in NUMERIC:
            worth += [bool(english().any_number.search(line)) for line in lines]
        kept = np.argsort(-worth, stable=True)[:size]
        self.sentences = [lines[at] for at in kept.tolist()]
        self.previous = ["" if is_first[at] else lines[at - 1] for at in kept.tolist()]
        self.owners, self.passage_scores, self.is_lead = owners[kept], scores[kept], is_lead[kept]
        self.in_sentence, self.with_title = own[kept], titled[kept]
        self.with_previous, self.in_passage = nearby[kept], whole[self.owners]
        self.in_title = in_titles[self.owners]
        self.title_lengths = np.diff(headings.bounds)[self.owners]
        self.is_about_topic = np.array([s.is_topic or s.article == ABSENT for s in passages])[
            self.owners
        ]
        self.articles = np.array([passage.article for passage in passages])[self.owners]

    def _read_words(self) -> None:
        lines = Strings.from_texts(sentence + "\n" for sentence in self.sentences)
        data, bases = lines
        self.text = data.tobytes().decode()
        self.characters = np.frombuffer(self.text.encode("utf-32-le"), np.uint32)
        self.tokens = tokenise_spans(data, bases[:-1], bases[1:], self.knowledge.store.alphabet)
        tokens = self.tokens
        self.sentence_of = rows_of(tokens.bounds)
        self.starts = in_characters(data, bases[self.sentence_of] + tokens.starts)
        self.ends = in_characters(data, bases[self.sentence_of] + tokens.ends)
        self.numbers, distinct = Words(tokens.words, tokens.bounds, tokens.hashes).numbered()
        self.words = distinct.texts()
        self.stems = stemmed(self.words)
        self._numbers_of = {word: number for number, word in enumerate(self.words)}
        self.terms = self.knowledge.terms_of(distinct)  # for each distinct word
        self.idf = self.knowledge.store.terms.idf(self.terms)[self.numbers]
        self.matches: F64 = self.keywords.matches(self.words)[self.numbers]
        self.is_stop = self.among(english().stop_words)
        self.is_capital = tokens.flags & CAPITAL > 0
        self.is_opening = np.diff(self.sentence_of, prepend=-1) > 0
        self.is_asked = self.stems_among(set(self.question.stems))

    @cached_property
    def vectors(self) -> F32:
        """For each distinct word."""
        return self.knowledge.term_vectors(self.terms)

    @cached_property
    def cosines(self) -> Array:
        """Of each token with each keyword."""
        cosines: Array = (self.vectors @ self.keywords.vectors.T)[self.numbers]
        return cosines

    @cached_property
    def is_on_topic(self) -> Bools:
        """For each sentence, whether its passage is about what was asked at all.

        It needs the rarest keyword, most of the rest, and a name; and no name may be nowhere.
        """
        question, has = self.question, self.in_passage > 0
        is_name = question.is_name
        is_content = [not k.is_light and k.stem != question.focus for k in question.keywords]
        weights = self.keywords.weights * (is_content if any(is_content) else 1)
        fits: Bools = has[:, weights.argmax()] & (self.in_passage @ weights > weights.sum() / 2)
        if is_name.any():
            fits &= has[:, is_name].any(1) & has[:, is_name].any(0).all()
        return fits

    @cached_property
    def as_names(self) -> F64:
        """For each sentence, the weight of the common words that it has only within names.

        The film "Blue Sky" does not say why the sky is blue. A question in lower case cannot tell.
        """
        question = self.question
        is_common = ~question.is_name
        in_name = self.is_capital & (~self.is_opening | np.roll(self.is_capital, -1))
        as_words = np.zeros_like(self.in_sentence)
        np.maximum.at(as_words, self.sentence_of[~in_name], self.matches[~in_name])
        weights = self.keywords.weights * is_common * (question.text != question.text.lower())
        shares: F64 = ((self.in_sentence > 0) & (as_words == 0)) @ weights
        return shares

    def answer(self, text: str, sentence: int, confidence: float, kind: str = "") -> Answer:
        passage, evidence = self.passages[int(self.owners[sentence])], self.sentences[sentence]
        return passage.answer(
            self.knowledge, text, evidence, confidence, kind or self.question.kind
        )

    def among(self, words: Collection[str]) -> Bools:
        """For each token, whether it is one of these words."""
        is_among = np.zeros(len(self.words), np.bool_)
        is_among[[self._numbers_of[word] for word in self._numbers_of.keys() & words]] = True
        return is_among[self.numbers]

    def anywhere(self, is_token: Bools) -> Bools:
        """For each sentence, whether it has one of these tokens."""
        return np.bincount(self.sentence_of[is_token], None, len(self.sentences)) > 0

    def stems_among(self, wanted: Collection[str]) -> Bools:
        return np.array([stem in wanted for stem in self.stems], np.bool_)[self.numbers]

    def is_character(self, places: Array, characters: str) -> Bools:
        wanted = np.array(list(map(ord, characters)), np.uint32)
        is_one: Bools = (self.characters.take(places, mode="wrap") == wanted[:, None]).any(0)
        return is_one
