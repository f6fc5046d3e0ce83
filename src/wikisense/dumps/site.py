"""What a dump's header says about its wiki: language, namespaces and addresses."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from wikisense.errors import InputError
from wikisense.wikitext.dialect import WikiKind

# The database name of a knowledge base made from a user's own documents.
DOCUMENTS = "documents"

_PROJECT = re.compile(r"(.+?)(?:wiki|wiktionary|wiki(?:books|news|quote|source|versity|voyage))")
_WIKIMEDIA_HOST = re.compile(
    r"([a-z-]+)\.(wiktionary|wiki(?:pedia|books|news|quote|source|versity|voyage))\.org"
)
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
    host: str = ""  # as the dump gives it, whatever `base_url` the user chose

    @property
    def project(self) -> str | None:
        """Which of Wikimedia's projects it belongs to, such as "wikipedia"."""
        named = _WIKIMEDIA_HOST.fullmatch(self.host)
        return named[2] if named else None

    @property
    def label(self) -> str:
        return self.host or self.database or self.name

    @property
    def is_dictionary(self) -> bool:
        return self.database.endswith("wiktionary") or self.project == "wiktionary"

    @property
    def kind(self) -> WikiKind:
        return WikiKind(self.link_codes[0], self.project, self.is_dictionary)

    def is_same_wiki(self, other: "Site") -> bool:
        """False only where the two say different things of themselves."""
        facts = (self.database, other.database), (self.host, other.host)
        return all(ours == theirs for ours, theirs in facts if ours and theirs)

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
        # Wikinews has had other licences than its sister projects.
        if self.project in (None, "wikinews"):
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
            if "$1" in (prefix := base_url.removesuffix("$1")):
                raise InputError(f"The base URL {base_url!r} must end where the title goes.")
            site = replace(site, base_url=prefix if prefix.endswith(("/", "=")) else prefix + "/")
        return site


def article_prefix(main_page: str) -> str:
    """The address of the main page, as `<base>` gives it, without the title."""
    url = f"https:{main_page}" if main_page.startswith("//") else main_page
    # Wikimedia's main pages may have a slash in their title; elsewhere the path may be longer.
    shapes = (r".*?[?&]title=", r".*?/index\.php/", r"(?<=\.org)/wiki/(?![a-z]+/)", r".*/")
    found = (re.match(rf"https?://[^/\s\[\]]+{shape}", url) for shape in shapes)
    return next((match[0] for match in found if match), "")


def language_of(declared: str, database: str, host: str) -> str:
    """The dump's `xml:lang`; without one, what Wikimedia's naming implies."""
    named = _WIKIMEDIA_HOST.fullmatch(host)
    named = named or _PROJECT.fullmatch(database.replace("_", "-"))
    implied = named[1] if named and _LANGUAGE_CODE.fullmatch(named[1]) else "en"
    return (declared.lower() or implied).replace("simple", "en").replace("en-en", "en")
