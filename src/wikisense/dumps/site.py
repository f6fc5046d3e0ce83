"""What a dump's header says about its wiki: language, namespaces and addresses."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urlsplit

from wikisense.errors import InputError

# The database name of a knowledge base made from a user's own documents.
DOCUMENTS = "documents"

_PROJECT = re.compile(r"(.+?)(?:wiki|wiktionary|wiki(?:books|news|quote|source|versity|voyage))")
_WIKIMEDIA_HOST = re.compile(r"([a-z-]+)\.wik[a-z]+\.org")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]+)*|simple")


@dataclass(frozen=True)
class Site:
    """`base_url` plus a title is that page's address; it is empty where the dump gives none."""

    name: str = ""
    database: str = ""
    lang: str = "en"
    base_url: str = ""
    case_sensitive: bool = False
    namespaces: dict[str, int] = field(default_factory=dict)

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def is_dictionary(self) -> bool:
        return self.database.endswith("wiktionary") or self.host.endswith(".wiktionary.org")

    @property
    def is_encyclopedia(self) -> bool:
        """Whether it has stubs, lists and date pages, which say little about any subject."""
        return not self.is_dictionary and self.database != DOCUMENTS

    @property
    def link_codes(self) -> list[str]:
        """What other wikis' language links call this one: "simple", and also "en"."""
        named = _WIKIMEDIA_HOST.fullmatch(self.host)
        return [named[1], self.lang] if named else [self.lang]

    @property
    def licence(self) -> str:
        """The notice that must go with this wiki's text."""
        if not _WIKIMEDIA_HOST.fullmatch(self.host):
            return f"Text from {self.name or 'a MediaWiki site'}; the terms of that source apply."
        return (
            f"Text by the contributors of {self.name} ({self.host}), with its markup removed. It "
            "is licensed under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/); "
            "older revisions under CC BY-SA 3.0 or the GFDL. Each page's history lists its "
            "authors. Where you pass it on, credit the page's URL and keep the same licence."
        )

    def url(self, title: str) -> str | None:
        if not self.base_url:
            return None
        return self.base_url + quote(title.replace(" ", "_"), safe=";@$!*(),/~:")

    def revision_url(self, title: str, revision: int) -> str | None:
        """The lasting address of one revision."""
        url = self.url(title)
        return url and f"{url}{'&' if '?' in url else '?'}oldid={revision}"

    def with_choices(self, lang: str | None, base_url: str | None) -> "Site":
        """This site, with what the user says of it in place of what the dump says."""
        site = self
        if lang:
            code = lang.strip().lower().replace("_", "-")
            if not _LANGUAGE_CODE.fullmatch(code):
                raise InputError(f"{lang!r} is not a language code such as en, de or zh-yue.")
            site = replace(site, lang=code)
        if base_url:
            if not re.match(r"https?://[^/\s\[\]]+(/|$)", base_url):
                raise InputError(f"The base URL {base_url!r} must start with https:// and a host.")
            prefix = base_url.removesuffix("$1")
            site = replace(site, base_url=prefix if prefix.endswith(("/", "=")) else prefix + "/")
        return site


def article_prefix(main_page: str) -> str:
    """The address of the main page, as `<base>` gives it, without the title."""
    found = re.match(
        r"https?://[^/\s\[\]]+(?:.*?(?:/wiki/|/index\.php/|[?&]title=)|.*/)", main_page
    )
    return found[0] if found else ""


def language_of(declared: str, database: str, base_url: str) -> str:
    """The dump's `xml:lang`; without one, what Wikimedia's naming implies."""
    named = _WIKIMEDIA_HOST.fullmatch(urlsplit(base_url).hostname or "")
    named = named or _PROJECT.fullmatch(database.replace("_", "-"))
    implied = named[1] if named and _LANGUAGE_CODE.fullmatch(named[1]) else "en"
    return (declared.lower() or implied).replace("simple", "en").replace("en-en", "en")
