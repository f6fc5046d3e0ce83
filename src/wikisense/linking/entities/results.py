"""What `entities` returns."""

from dataclasses import dataclass

from wikisense.results import Result


@dataclass(frozen=True, slots=True)
class DocumentEntity(Result):
    """A person, organisation, place or other named thing, with all its mentions in one text.

    Attributes:
        id: The same in every text: "page:" and the title; "name:" and a plain form of the name,
            where the wiki has no page; or, for a user's own entity, its id, else its URL, else
            "own:" and its title.
        name: The fullest form that the text has.
        type: PER, ORG, LOC, MISC or a label of the user's. None only if the wiki has no types.
        title: Its page's title, or None where the wiki has no page for it.
        qid: Its Wikidata id, if that is known.
        url: Its page's address.
        confidence: The probability that the link is right. Without a link, the probability that
            the words are a name of this type.
        salience: How central it is. The saliences of all a text's entities add up to 1.
        spans: The start and end of each mention, in code points of the caller's text, in order.
    """

    id: str
    name: str
    type: str | None
    title: str | None
    qid: str | None
    url: str | None
    confidence: float
    salience: float
    spans: list[tuple[int, int]]
