"""Polite, patient requests to one download site."""

import contextlib
import email.utils
import logging
import os
import ssl
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterator
from typing import Self, TypeVar

import httpx

from wikisense import limits
from wikisense.errors import DownloadError
from wikisense.version import VERSION

# Wikimedia refuses more than this from one address.
CONNECTIONS = 3
TIMEOUT_SECONDS = 30.0
# Failed attempts in a row, with no new data on any connection, after which a request is given up.
ATTEMPTS = 10
# A site that has never answered is more likely mistyped or out of reach than busy.
FIRST_CONTACT_ATTEMPTS = 2
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60.0
REDIRECTS = 5

_BUSY = {408, 429, 500, 502, 503, 504}
_UNREACHED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class UnavailableError(DownloadError):
    """The site does not give what is at this address. Others may still be had."""


class NotFoundError(UnavailableError):
    """The site has nothing at this address."""


class PassingError(Exception):
    """A failure that another attempt may not meet."""


class StoppedError(Exception):
    """The work was called off from another thread."""


class DownloadSite:
    """A client that threads share, along with its waits and its allowance for failures."""

    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._answered = False
        self._last_data = self._quiet_until = 0.0
        try:
            self._client = httpx.Client(
                headers={"User-Agent": user_agent(), "Accept-Encoding": "identity"},
                timeout=TIMEOUT_SECONDS,
                limits=httpx.Limits(max_connections=CONNECTIONS),
            )
        except OSError as error:
            raise DownloadError(
                f"Cannot load the certificates that SSL_CERT_FILE or SSL_CERT_DIR names: {error}."
            ) from error
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise DownloadError(
                f"Cannot use the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY: {error}"
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def stop(self) -> None:
        """Make every thread's next wait or `check_stopped` raise StoppedError."""
        self._stopped.set()

    def check_stopped(self) -> None:
        if self._stopped.is_set():
            raise StoppedError

    def data_arrived(self) -> None:
        """Reset all counts of failures: the site may refuse one request while it serves others."""
        self._last_data = time.monotonic()

    def text(self, url: str) -> str:
        """A listing or status file."""

        def read() -> str:
            body = bytearray()
            with self.request("GET", url) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > limits.LISTING_BYTES:
                        raise DownloadError(
                            f"{url} is over the limit of {limits.LISTING_BYTES:,} bytes for a "
                            "listing. Is this a mirror of Wikimedia's dumps?"
                        )
            return body.decode(errors="replace")

        return self.retrying(url, read)

    def size(self, url: str) -> int | None:
        """A dump file's length in bytes, if the site tells it."""

        def ask() -> int | None:
            with self.request("HEAD", url, has_checksum=True) as response:
                response.read()  # Lets the connection be used again.
                return content_length(response)

        return self.retrying(url, ask)

    def retrying(self, url: str, attempt: Callable[[], _T]) -> _T:
        """Repeat `attempt` after passing failures, with waits that double."""
        failures, wait, seen = 0, 0.0, self._last_data
        while True:
            self._wait(wait)
            try:
                return attempt()
            except (PassingError, httpx.RequestError) as error:
                failures = failures + 1 if seen == self._last_data else 1
                seen = self._last_data
                self._give_up_if_hopeless(url, error, failures)
                wait = min(FIRST_WAIT_SECONDS * 2 ** (failures - 1), LONGEST_WAIT_SECONDS)
                _log.info("Trying %s again: %s", url, _cause(error))

    @contextlib.contextmanager
    def request(
        self, method: str, url: str, start: int = 0, *, has_checksum: bool = False
    ) -> Iterator[httpx.Response]:
        """One attempt, from byte `start`. Its status is 200 or, given a start, also 206 or 416.

        Mirrors hand large files on to other hosts. That is followed over HTTPS for a file whose
        checksum will be checked; listings hold the checksums, so they must stay on the site.
        """
        headers = {"Range": f"bytes={start}-"} if start else {}
        request = self._client.build_request(method, url, headers=headers)
        for _ in range(REDIRECTS + 1):
            with contextlib.closing(self._client.send(request, stream=True)) as response:
                self._answered = True
                if response.next_request is None:
                    if response.status_code not in ((200, 206, 416) if start else (200,)):
                        raise self._refusal(url, response)
                    yield response
                    return
                request = response.next_request
            is_checked = has_checksum and request.url.scheme == "https"
            if not (is_checked or same_site(httpx.URL(url), request.url)):
                raise DownloadError(
                    f"{url} redirects to another site, {request.url}. If that is a mirror you "
                    "trust, name it with --mirror; if it is a network's login page, sign in."
                )
        raise DownloadError(f"{url} redirects in a circle. Try another --mirror.")

    def _wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := max(end, self._quiet_until) - time.monotonic()) > 0:
            if self._stopped.wait(left):
                break
        self.check_stopped()

    def _refusal(self, url: str, response: httpx.Response) -> Exception:
        status = response.status_code
        answer = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
        if status in (404, 410):
            return NotFoundError(
                f"{url} is not there ({answer}). Old dumps are deleted and mirrors lag behind: "
                "try again without --date, or with another --mirror."
            )
        if status == 403:
            return UnavailableError(
                f"{url} was refused ({answer}). Wikimedia asks who is downloading: set "
                "WIKISENSE_CONTACT to your e-mail address or web page, or use another --mirror."
            )
        if status not in _BUSY:
            return DownloadError(f"{url} answered {answer}. Check the mirror and any proxy.")
        wait = retry_after(response.headers)
        if wait > limits.RETRY_WAIT_SECONDS:
            return DownloadError(
                f"{url} answered {answer} and asks for a wait of {wait:,.0f} seconds. "
                "Run the command again after that, or use another --mirror."
            )
        if wait > 0:
            _log.warning("The site is busy (%s): waiting %.0f s as it asks", answer, wait)
            self._quiet_until = max(self._quiet_until, time.monotonic() + wait)
        return PassingError(answer)

    def _give_up_if_hopeless(self, url: str, error: Exception, failures: int) -> None:
        if _untrusted(error):
            raise DownloadError(
                f"The certificate of {url} is not trusted: {_cause(error)}. If your network uses "
                "its own certificate authority, set SSL_CERT_FILE to that authority's PEM file."
            ) from error
        unreached = isinstance(error, _UNREACHED) and not self._answered
        if unreached and failures >= FIRST_CONTACT_ATTEMPTS:
            raise DownloadError(
                f"Cannot reach {url}: {_cause(error)}. Check the network, and HTTPS_PROXY if you "
                "need a proxy. Or try another --mirror, or build from dump files that you have."
            ) from error
        if failures >= ATTEMPTS:
            raise DownloadError(
                f"Gave up on {url} after {failures} attempts: {_cause(error)}. Run the command "
                "again to carry on from here, or use another --mirror."
            ) from error


def contact() -> str:
    return os.environ.get("WIKISENSE_CONTACT", "").strip()


def user_agent() -> str:
    comment = f" ({urllib.parse.quote(contact(), safe='@:/+?=&%#;, <>')})" if contact() else ""
    return f"wikisense/{VERSION}{comment} dump-downloader httpx/{httpx.__version__}"


def same_site(first: httpx.URL, then: httpx.URL) -> bool:
    """The same host or one under it, as mirrors spread load, and never a step down from HTTPS."""
    return (
        f".{then.host}".endswith(f".{first.host}")
        and then.scheme in (first.scheme, "https")
        and (then.port == first.port or (then.scheme != first.scheme and then.port is None))
    )


def content_length(response: httpx.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None


def retry_after(headers: httpx.Headers) -> float:
    """The wait asked for, in seconds. A date counts from the site's clock, as ours may be off."""
    asked = headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    until = _timestamp(asked)
    return until - (_timestamp(headers.get("Date", "")) or time.time()) if until else 0.0


def _timestamp(text: str) -> float | None:
    parts = email.utils.parsedate_tz(text)
    with contextlib.suppress(ValueError, OverflowError):
        return email.utils.mktime_tz(parts) if parts else None
    return None


def _untrusted(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _cause(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__
