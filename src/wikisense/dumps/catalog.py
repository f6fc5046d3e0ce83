"""Names a wiki's dump: from a code such as `simple` to the files of its newest finished run."""

import datetime
import logging
import os
import re

from wikisense.dumps.remote import Dump
from wikisense.errors import DownloadError

DEFAULT_MIRROR = "https://dumps.wikimedia.org"

_LANGUAGE = re.compile(r"simple|[a-z]{2,3}(_[a-z]{1,10}){0,2}")
_DATABASE = re.compile(
    r"[a-z][a-z0-9_]*(wiktionary|wiki(books|media|news|quote|source|versity|voyage)?)"
)
# Languages whose Wikipedia keeps a database name from before their standard code.
_OLDER_CODES = {
    "be_tarask": "be_x_old",
    "gsw": "als",
    "lzh": "zh_classical",
    "nan": "zh_min_nan",
    "nb": "no",
    "rup": "roa_rup",
    "sgs": "bat_smg",
    "vro": "fiu_vro",
    "yue": "zh_yue",
}
_CODE_HINT = (
    "Give a Wikipedia's language code (simple, de, zh-min-nan) or a database name (enwiktionary)"
)

_log = logging.getLogger(__name__)


def is_wiki_code(text: str) -> bool:
    """Whether `text` has the shape of a language code or database name. Asks no server."""
    code = _normal(text)
    return bool(_LANGUAGE.fullmatch(code) or _DATABASE.fullmatch(code))


def database_name(code: str) -> str:
    """`zh_min_nanwiki` for `zh-min-nan`. A database name stays as it is."""
    if not is_wiki_code(code):
        raise DownloadError(f"{code!r} is not a wiki's code. {_CODE_HINT}.")
    code = _normal(code)
    return code if _DATABASE.fullmatch(code) else f"{_OLDER_CODES.get(code, code)}wiki"


def find_dump(code: str, *, date: str | None = None, mirror: str | None = None) -> Dump:
    """The newest finished dump, or that of `date`. The mirror defaults to WIKISENSE_MIRROR."""
    from wikisense.dumps.http import DownloadSite
    from wikisense.dumps.listing import Listings

    wiki = database_name(code)
    wanted = None if date is None else iso_date(date)
    base = site_address(mirror)
    with DownloadSite() as site:
        listings = Listings(site, base, wiki)
        if listings.refusals and not listings.dates:
            raise listings.refusals[0]
        if not listings.dates:
            raise DownloadError(
                f"{base} has no dumps of {wiki}. {_CODE_HINT}. A mirror may carry only some "
                f"wikis; all are listed at {DEFAULT_MIRROR}/backup-index.html"
            )
        if wanted and wanted not in listings.dates:
            raise DownloadError(
                f"{base} has no dump of {wiki} dated {wanted}. "
                f"Its dates are {', '.join(listings.dates)}."
            )
        for candidate in [wanted] if wanted else listings.dates:
            if dump := listings.dump(candidate):
                for refusal in listings.refusals[:1]:
                    _log.warning("%s Going on with what the site does give.", refusal)
                return dump
    if listings.refusals:
        raise listings.refusals[0]
    reasons = "; ".join(listings.passed_over)
    if wanted:
        raise DownloadError(
            f"The dump of {wiki} dated {wanted} is not finished: {reasons}. Leave out --date for "
            f"the newest finished one. The dates are {', '.join(listings.dates)}."
        )
    raise DownloadError(
        f"{base} has no finished dump of {wiki}: {reasons}. Try later, or another --mirror."
    )


def _normal(code: str) -> str:
    return code.strip().lower().replace("-", "_")


def iso_date(text: str) -> str:
    try:
        return datetime.date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise DownloadError(f"{text!r} is not a date such as 20261101 or 2026-11-01.") from None


def site_address(mirror: str | None) -> str:
    """The address of the download site: `mirror`, or WIKISENSE_MIRROR, or Wikimedia's."""
    import httpx

    mirror = mirror or os.environ.get("WIKISENSE_MIRROR") or DEFAULT_MIRROR
    try:
        url = httpx.URL(mirror.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    # The address is not repeated in these messages, since it may hold a secret.
    if url.userinfo:
        raise DownloadError(
            "A mirror's address cannot hold a user name or password: "
            "it is shown in messages and saved with the knowledge base."
        )
    if url.scheme not in ("http", "https") or not url.host or url.query or url.fragment:
        raise DownloadError(
            "The mirror (--mirror or WIKISENSE_MIRROR) must be the http:// or https:// address "
            f"of a folder, such as {DEFAULT_MIRROR}"
        )
    return str(url).rstrip("/")
