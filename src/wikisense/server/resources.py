"""Pages as DBpedia names them."""

import re
from urllib.parse import quote

from wikisense._core.arrays import ABSENT
from wikisense._core.display import WEB_ADDRESS
from wikisense.linking.results import Mention
from wikisense.store.generation import Store

_NEVER_IN_IRI = r'\x00-\x20"<>\\^`{|}\x7f-\x9f\ufffe\uffff'
_ESCAPED_IN_URL = re.compile(f"[{_NEVER_IN_IRI}]")
_ESCAPED_IN_NAME = re.compile(rf"[{_NEVER_IN_IRI}%?#\[\]]")


def local_name(title: str) -> str:
    """DBpedia keeps letters of every script, and escapes only what an IRI cannot hold."""
    return _escaped(_ESCAPED_IN_NAME, title.replace(" ", "_"))


def is_iri(text: str) -> bool:
    return not _ESCAPED_IN_URL.search(text)


def resource_iri(store: Store, mention: Mention) -> str:
    """DBpedia has only Wikipedia's pages. Any other is known by its own address."""
    site, title = store.site, mention.title or ""
    is_page = mention.page_id is not None or store.pages.find(title) != ABSENT
    if is_page and (site.project == "wikipedia" or not site.base_url):
        edition = "" if site.lang == "en" else f"{quote(site.lang, safe='')}."
        return f"http://{edition}dbpedia.org/resource/{local_name(title)}"
    if WEB_ADDRESS.fullmatch(url := _escaped(_ESCAPED_IN_URL, mention.url or "")):
        return url
    return f"urn:wikisense:{local_name(mention.entity_id or title)}"


def _escaped(characters: re.Pattern[str], text: str) -> str:
    return characters.sub(lambda match: quote(match[0], safe=""), text)
