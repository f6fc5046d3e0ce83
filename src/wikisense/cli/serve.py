"""The command `serve`."""

import gc
import os
from pathlib import Path
from typing import Any

from wikisense.cli import command
from wikisense.cli.command import Arguments, Command, Parser, add_kb, positive
from wikisense.cli.qa import add_neural, neural_of
from wikisense.cli.status import say
from wikisense.server.options import (
    DEFAULT_HOST,
    DEFAULT_PORT,
    KEY_VARIABLE,
    MOST_DEFAULT_WORKERS,
    ServerOptions,
)

_OBJECTS_BETWEEN_COLLECTIONS = 2000


def _add_arguments(parser: Parser) -> None:
    add_kb(parser)
    add = parser.add_argument
    add("--host", default=DEFAULT_HOST, help=f"the address to listen on (default: {DEFAULT_HOST})")
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help="default: %(default)s; 0: any")
    workers = f"processes (default: one a core, up to {MOST_DEFAULT_WORKERS})"
    add("--workers", type=positive, metavar="N", help=workers)
    add("--open", action="store_true", help="open the explorer in a browser when ready")

    access = parser.add_argument_group("who may call")
    add = access.add_mutually_exclusive_group().add_argument
    add("--api-key", metavar="KEY", help=f"require this key (safer: set {KEY_VARIABLE})")
    add("--no-api-key", action="store_true", help="allow listening beyond loopback with no key")
    add = access.add_argument
    add("--allow-origin", action="append", metavar="URL", help="a site whose pages may call")
    add("--allow-host", action="append", metavar="NAME", help="another name of this server")

    usable: Any = parser.add_argument_group("what requests may use")
    add = usable.add_argument
    command.add_indexes(usable)
    add("--other", type=Path, metavar="DIR", help="a second wiki's knowledge base")
    add("--aliases", type=Path, metavar="FILE", help="your own entities and names, for linking")
    add("--wordnet", type=Path, metavar="DIR", help="WordNet, for coreference")
    add("--coreference-model", type=Path, metavar="FILE", help="your own coreference model")
    command.add_encoder(usable)
    add_neural(usable)


def _serve(arguments: Arguments) -> None:
    from wikisense.server.running import serve
    from wikisense.wiki import open as open_wiki

    options, wiki = _options(arguments), open_wiki(arguments.kb)

    def announce(url: str) -> None:
        # Other commands put off collecting garbage, since they soon end.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        print(f"Ready at {url}", flush=True)
        say(f"The API is described at {url}/docs. Ctrl-C stops the server.")
        if arguments.open:
            _open_browser(url)

    say(f"Starting the server for {wiki.info().name}")
    serve(wiki, options, announce)


def _options(arguments: Arguments) -> ServerOptions:
    key = arguments.api_key
    return ServerOptions(
        host=arguments.host,
        port=arguments.port,
        workers=arguments.workers,
        api_key=os.environ.get(KEY_VARIABLE) or None if key is None else key,
        no_api_key=arguments.no_api_key,
        origins=tuple(arguments.allow_origin or ()),
        hosts=tuple(arguments.allow_host or ()),
        indexes=command.indexes_of(arguments),
        other=arguments.other,
        aliases=arguments.aliases,
        wordnet=arguments.wordnet,
        coreference_model=arguments.coreference_model,
        neural=neural_of(arguments),
        encoder=arguments.encoder,
    )


def _open_browser(url: str) -> None:
    import threading
    import webbrowser

    # A browser in the terminal returns only when it is closed.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


COMMANDS = [Command("serve", "run the HTTP API and the explorer page", _add_arguments, _serve)]
