"""The spaCy component `wikisense`. See docs/reference/integrations.md.

spaCy imports this for every pipeline that it makes, so the rest of wikisense waits until used.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wikisense._core.extras import needing_extra
from wikisense._core.validation import many_texts, one_path
from wikisense.errors import InputError

with needing_extra("spacy", "The spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span
    from spacy.util import minibatch

if TYPE_CHECKING:
    from wikisense.linking.entities.results import DocumentEntity
    from wikisense.linking.results import Mention
    from wikisense.wiki import Wiki

_FORMAT = 1
_CHOICES = {"ents": ("auto", "link", "add", "replace"), "kb_id": ("title", "qid", "url", "page_id")}
_QUANTITIES = ["CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"]
_POSSESSIVES = ("'s", "’s", "'", "’")
_EXTENSIONS = ("title", "qid", "url", "confidence", "candidates", "entity_id", "salience")
# Values of a token's `ent_iob`. One that is blocked from being an entity also has the second.
_INSIDE, _BEGINS = 1, 3


class _Found(NamedTuple):
    mention: "Mention"
    label: str
    entity: "DocumentEntity | None" = None  # None for a concept


@Language.factory(
    "wikisense",
    default_config={
        "kb": None,
        "aliases": None,
        "ents": "auto",
        "kb_id": "title",
        "method": None,
        "threshold": None,
        "names_only": False,
        "skip_labels": _QUANTITIES,
    },
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "token.ent_kb_id"],
)
def make_linker(
    nlp: Language,
    name: str,
    kb: str | None,
    aliases: str | None,
    ents: str,
    kb_id: str,
    method: str | None,
    threshold: float | None,
    names_only: bool,
    skip_labels: list[str],
) -> "EntityLinker":
    paths = {"kb": kb, "aliases": aliases}
    return EntityLinker(paths, ents, kb_id, method, threshold, names_only, frozenset(skip_labels))


@dataclass(eq=False)
class EntityLinker:
    """Fills `doc.ents` with names and linked concepts, or links the entities that are there."""

    paths: dict[str, str | None]  # as the config has them
    ents: str
    kb_id: str
    method: str | None
    threshold: float | None
    names_only: bool
    skip_labels: frozenset[str]

    def __post_init__(self) -> None:
        for setting, known in _CHOICES.items():
            if (value := getattr(self, setting)) not in known:
                raise InputError(f"{setting} cannot be {value!r}. Choose from: {', '.join(known)}.")
        self._absolute = {
            name: path and str(one_path(path, name).absolute()) for name, path in self.paths.items()
        }
        _register_extensions()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _register_extensions()

    @cached_property
    def wiki(self) -> "Wiki":
        """Opened on first use, which is after `from_disk` has said where it is."""
        import wikisense.wiki

        wiki, aliases = wikisense.wiki.open(self._absolute["kb"]), self._absolute["aliases"]
        return wiki.with_aliases(aliases) if aliases else wiki

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            self._annotate(batch)
            yield from batch

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Notes where relative paths led. The knowledge base is not copied."""
        saved = {"format": _FORMAT, "given": self.paths, "absolute": self._absolute}
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, "paths.json").write_text(json.dumps(saved), "utf-8")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EntityLinker":
        """A path that the config now gives differently wins over the saved one."""
        from wikisense.store.disk import read_json
        from wikisense.store.manifests import check_format

        saved = read_json(file := Path(path, "paths.json"))
        check_format(file, saved.get("format"), _FORMAT)
        for name, given in self.paths.items():
            before = saved.get("absolute", {}).get(name)
            if saved.get("given", {}).get(name) == given and before and Path(before).exists():
                self._absolute[name] = before
        return self

    def _annotate(self, docs: list[Doc]) -> None:
        if self.ents == "replace":
            for doc in docs:
                _clear_entities(doc)
        self._link_entities(docs)
        if self.ents == "auto":
            docs = [doc for doc in docs if not doc.has_annotation("ENT_IOB")]
        if docs and self.ents != "link":
            for doc, found in zip(docs, self._found([doc.text for doc in docs]), strict=True):
                self._add_entities(doc, found)

    def _found(self, texts: list[str]) -> Iterator[list[_Found]]:
        """Each text's names, linked or not, and its concepts. A published method has links only."""
        from wikisense.linking.entities.merging import entities_of

        wiki, store = self.wiki, self.wiki.store
        concept = "CONCEPT" if store.has("types") else "ENTITY"
        if not store.has("types") or (self.method or "full").strip().lower() != "full":
            linked = wiki.link_many(texts, self.method, self.threshold, names_only=self.names_only)
            yield from ([_Found(m, m.type or concept) for m in own] for own in linked)
            return
        with store.reading():
            every = wiki._linker.names_and_concepts(many_texts(texts), self.threshold)
        for text, (names, concepts) in zip(texts, every, strict=True):
            found = [
                _Found(name.mention, entity.type or concept, entity)
                for entity, own in entities_of(text, names)
                for name in own
            ]
            yield found + [_Found(m, m.type or concept) for m in concepts if not self.names_only]

    def _link_entities(self, docs: list[Doc]) -> None:
        unlinked = (
            [e for e in doc.ents if not e.kb_id and e.label_ not in self.skip_labels]
            for doc in docs
        )
        wanted = [entities for entities in unlinked if entities]
        texts = (entities[0].doc.text for entities in wanted)
        spans = (map(_name_in, entities) for entities in wanted)
        found = self.wiki.disambiguate_many(texts, spans, self.method, self.threshold)
        for entity, mention in zip(chain(*wanted), chain(*found), strict=True):
            for token in entity:
                token.ent_kb_id_ = self._id_of(mention)
            _describe(entity, mention)

    def _add_entities(self, doc: Doc, found: list[_Found]) -> None:
        """A mention grows to whole tokens. Of two that then overlap, a name stays, or the surer."""
        states = doc.to_array("ENT_IOB")
        taken, entities = bytearray((states == _INSIDE) | (states == _BEGINS)), []
        ranked = sorted(found, key=lambda each: (not each.entity, -each.mention.confidence))
        for mention, label, entity in ranked:
            key = self._id_of(mention)
            span = doc.char_span(mention.start, mention.end, label, key, alignment_mode="expand")
            if span and not any(taken[span.start : span.end]):
                taken[span.start : span.end] = b"\1" * len(span)
                entities.append(span)
                _describe(span, mention)
                if entity:
                    span._.wiki_entity_id, span._.wiki_salience = entity.id, entity.salience
        doc.set_ents(entities, default="unmodified" if states.any() else "outside")

    def _id_of(self, mention: "Mention") -> str:
        key = (mention.page_id is None and mention.entity_id) or getattr(mention, self.kb_id)
        return "" if key is None else str(key)


def _describe(entity: Span, mention: "Mention") -> None:
    """Extensions hold plain values, which survive the trip between processes."""
    extensions = entity._
    extensions.wiki_title, extensions.wiki_qid = mention.title, mention.qid
    extensions.wiki_url, extensions.wiki_confidence = mention.url, mention.confidence
    extensions.wiki_candidates = [[other.title, other.score] for other in mention.candidates]


def _name_in(entity: Span) -> tuple[int, int]:
    """spaCy's models take in the edges of "the United Nations'", which editors leave out."""
    if len(entity) > 1 and entity[-1].text in _POSSESSIVES:
        entity = entity[:-1]
    first = entity[0]
    is_article = first.is_lower and first.is_stop and first.pos_ in ("", "DET")
    if len(entity) > 1 and is_article and not entity[1].is_lower:
        entity = entity[1:]
    return entity.start_char, entity.end_char


def _clear_entities(doc: Doc) -> None:
    for entity in doc.ents:
        for token in entity:
            token.ent_kb_id = token.ent_id = 0
    doc.set_ents([], default="missing")


def _register_extensions() -> None:
    for name in _EXTENSIONS:
        if not Span.has_extension(f"wiki_{name}"):
            Span.set_extension(f"wiki_{name}", default=None)
