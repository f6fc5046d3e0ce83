"""Who may call the server: its Host names, the origins of web pages, and the API key."""

import base64
import contextlib
import hmac
import ipaddress
import re
from urllib.parse import unquote_to_bytes

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from wikisense.errors import InputError
from wikisense.server.messages import RefusalError, Reply, reply_to
from wikisense.server.options import KEY_VARIABLE, ServerOptions

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?", re.ASCII)
_TOKEN = re.compile(rb"gcube-token=([^&]{0,4096})")
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
}
_HEADERS_BY_STATUS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    429: {"Retry-After": "1"},
}


def response(reply: Reply) -> Response:
    headers = _HEADERS | _HEADERS_BY_STATUS.get(reply.status, {})
    return Response(reply.body, reply.status, headers, reply.media_type)


class Access:
    """The rules for a server that listens on `address`."""

    def __init__(self, options: ServerOptions, address: str) -> None:
        is_loopback = ipaddress.ip_address(address).is_loopback
        if not is_loopback and options.api_key is None and not options.no_api_key:
            raise InputError(
                f"Other machines could reach {options.host!r}, so it needs an API key. Set "
                f"{KEY_VARIABLE} or --api-key, or let anyone in with --no-api-key."
            )
        self._key = options.api_key.encode() if options.api_key else None
        self.origins = [_origin(origin) for origin in options.origins]
        # Checking the name keeps out a web page whose own name was pointed at this machine.
        self._hosts = {*_LOOPBACK_NAMES, address, options.host.lower(), *map(_host, options.hosts)}
        self._any_host = "*" in self._hosts or not (is_loopback or options.hosts)

    def check_caller(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if not self._any_host and _name_in(host) not in self._hosts:
            raise RefusalError(
                403, f"This server does not answer to the Host {host!r:.80}. See --allow-host."
            )
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            self._check_origin(origin)

    def has_key(self, headers: Headers, *forms: bytes) -> bool:
        """`forms` are the places where a TagMe client may have put its token."""
        own = self._key
        return own is None or any(hmac.compare_digest(k, own) for k in _offered(headers, forms))

    def check_key(self, headers: Headers, *forms: bytes) -> None:
        if not self.has_key(headers, *forms):
            problem = "is wrong" if any(_offered(headers, forms)) else "is missing"
            raise RefusalError(
                401, f"The API key {problem}. Send the header Authorization: Bearer KEY."
            )

    def check_not_embedded(self, headers: Headers) -> None:
        """Another site's image, script or link sends a GET without an Origin."""
        if "origin" not in headers and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            self._check_origin("another site")

    def _check_origin(self, origin: str) -> None:
        if "*" not in self.origins and origin not in self.origins:
            raise RefusalError(
                403, f"Requests from the origin {origin!r:.80} are refused. See --allow-origin."
            )


class Guard:
    """Middleware that turns away foreign Host names and origins, on every path.

    Starlette's check of hosts names no cause, and its CORS lets another site's form be answered.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        try:
            self._access.check_caller(Headers(scope=scope))
        except RefusalError as error:
            app = response(reply_to(error))
        await app(scope, receive, send)


def _offered(headers: Headers, forms: tuple[bytes, ...]) -> list[bytes]:
    tokens = (unquote_to_bytes(token[1]) for token in map(_TOKEN.search, forms) if token)
    return [_credential(headers.get("authorization", "")), *tokens]


def _credential(authorization: str) -> bytes:
    """Basic is for clients that take only a URL: http://user:KEY@host."""
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value.strip().encode() if scheme.lower() == "bearer" else b""


def _name_in(host: str) -> str | None:
    match = _HOST.fullmatch(host)
    return match and (match[1] or match[2])


def _host(given: str) -> str:
    name = given if given == "*" else _name_in(given.lower()) or _name_in(f"[{given.lower()}]")
    if not name:
        raise InputError(f"{given!r} is not a host name, such as wiki.example.org.")
    return name


def _origin(given: str) -> str:
    """As a browser sends it."""
    scheme, _, host = given.lower().removesuffix("/").partition("://")
    if given != "*" and not (scheme and _name_in(host)):
        raise InputError(f"{given!r} is not an origin, such as https://app.example.org.")
    return (
        given if given == "*" else f"{scheme}://{host.removesuffix(_USUAL_PORTS.get(scheme, ''))}"
    )
