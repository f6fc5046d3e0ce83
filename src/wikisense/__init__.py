"""Turn a wiki dump into a knowledge base, and understand text with it."""

import importlib
from typing import TYPE_CHECKING, Any

from wikisense.errors import WikisenseError as WikisenseError
from wikisense.version import VERSION

if TYPE_CHECKING:
    from wikisense.builder import add_stages as add_stages
    from wikisense.builder import build as build
    from wikisense.builder import pull as pull
    from wikisense.builder import update as update
    from wikisense.builder import upgrade as upgrade
    from wikisense.coref.training import train_coreference as train_coreference
    from wikisense.export.extracting import extract as extract
    from wikisense.export.extracting import read_articles as read_articles
    from wikisense.graph.categories import Category as Category
    from wikisense.graph.facts import Fact as Fact
    from wikisense.linking.entities.results import DocumentEntity as DocumentEntity
    from wikisense.linking.results import Candidate as Candidate
    from wikisense.linking.results import Mention as Mention
    from wikisense.ml.encoders.encoder import Encoder as Encoder
    from wikisense.ner.tagger.tagger import Entity as Entity
    from wikisense.qa.neural import Neural as Neural
    from wikisense.qa.results import Answer as Answer
    from wikisense.relatedness.methods import Method as Method
    from wikisense.relatedness.results import Concept as Concept
    from wikisense.relatedness.results import Explanation as Explanation
    from wikisense.relatedness.results import LabelScore as LabelScore
    from wikisense.search.index import Index as Index
    from wikisense.search.options import IndexOptions as IndexOptions
    from wikisense.search.options import Reading as Reading
    from wikisense.search.results import Hit as Hit
    from wikisense.search.results import PassageHit as PassageHit
    from wikisense.store.page import Page as Page
    from wikisense.wiki import Wiki as Wiki
    from wikisense.wiki import open as open
    from wikisense.wikitext.parsed import parse as parse
    from wikisense.wiqa.snippets import Snippet as Snippet

__version__ = VERSION

# Each is imported on first use, so that `wikisense --help` starts at once.
_HOMES = {
    "add_stages": "builder",
    "build": "builder",
    "pull": "builder",
    "update": "builder",
    "upgrade": "builder",
    "extract": "export.extracting",
    "read_articles": "export.extracting",
    "Category": "graph.categories",
    "Fact": "graph.facts",
    "Answer": "qa.results",
    "Encoder": "ml.encoders.encoder",
    "Neural": "qa.neural",
    "Snippet": "wiqa.snippets",
    "Method": "relatedness.methods",
    "Concept": "relatedness.results",
    "LabelScore": "relatedness.results",
    "Explanation": "relatedness.results",
    "Entity": "ner.tagger.tagger",
    "train_coreference": "coref.training",
    "DocumentEntity": "linking.entities.results",
    "Candidate": "linking.results",
    "Mention": "linking.results",
    "Index": "search.index",
    "IndexOptions": "search.options",
    "Hit": "search.results",
    "PassageHit": "search.results",
    "Reading": "search.options",
    "Page": "store.page",
    "Wiki": "wiki",
    "open": "wiki",
    "parse": "wikitext.parsed",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
