"""Every feature through Python, the command line and HTTP, beside its peer. Linux only.

    python -m benchmarks interfaces.every_feature SMALL_KB LARGE_KB
        [--spacy MODEL]
        [--rivals FOLDER] [--out FILE]

Needs the extras `server` and `spacy`, and what blend_speed.py needs. MODEL is `en_core_web_sm`.
FOLDER holds the programs wikiextractor and wikipedia2vec: with it, the jobs on whole files follow
(extracting, building, and indexing on the first knowledge base). Another --seed gives other inputs.
"""

import argparse
import contextlib
import functools
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import wikisense
from benchmarks.interfaces.jobs import Call, Inputs, Job, jobs
from benchmarks.timing import WIKISENSE, cost_of, seconds_of
from wikisense.errors import UnsupportedError

Peers = dict[str, tuple[str, Callable[..., object]]]


def peers_of(wiki: wikisense.Wiki, spacy_model: str | None) -> Peers:
    from benchmarks.relatedness.blend_speed import MiniLM
    from benchmarks.relatedness.esa_speed import WithScipy

    scipy, mini = WithScipy(wiki), MiniLM("onnx/model_quantized.onnx")
    peers: Peers = {
        "concepts": ("SciPy", functools.partial(scipy.concepts, scipy.rows)),
        "relatedness": ("MiniLM", lambda a, b: mini.relatedness_many([(a, b)])),
    }
    if spacy_model:
        import spacy

        ner = spacy.load(spacy_model, enable=["ner"])
        peers["link"] = peers["tag"] = "spaCy NER", lambda text: ner(text).ents
    return peers


@contextlib.contextmanager
def served(kb: str) -> Iterator[Callable[[Call], None]]:
    def post(call: Call) -> None:
        # A connection that idles while commands are timed would be closed by the server.
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            body, headers = json.dumps(call.arguments), {"Content-Type": "application/json"}
            connection.request("POST", f"/v1/{call.method}", body, headers)
            reply = connection.getresponse()
            content = reply.read()
        assert reply.status == 200, content

    line = [*WIKISENSE, "serve", "--kb", kb, "--port", "0", "--workers", "1"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().split()[-1]).port
            yield post
        finally:
            server.terminate()


def in_python(wiki: wikisense.Wiki, call: Call) -> None:
    result = getattr(wiki, call.method)(**call.arguments)
    if call.method == "search":
        # The other interfaces give the snippets, which are made when they are read.
        assert all(hit.snippet is not None for hit in result)


def measured(
    job: Job, ways: dict[str, Callable[[Call], object]], kb: str, scratch: Path
) -> dict[str, float]:
    """The median in seconds of each way, which take turns. The first call warms them."""
    rounds = [
        {name: seconds_of(functools.partial(way, call)) for name, way in ways.items()}
        for call in job.calls
    ]
    row = {name: statistics.median(times[name] for times in rounds[1:]) for name in ways}
    if line := job.calls[-1].command(scratch):
        command = [*WIKISENSE, line[0], "--kb", kb, *line[1:]]
        row["command"] = min(cost_of(command) for _ in range(2)).seconds
    return row


def rows_of(kb: str, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    wiki = wikisense.open(kb)
    peers = peers_of(wiki, options.spacy)
    with served(kb) as post, tempfile.TemporaryDirectory() as scratch:
        for job in sorted(jobs(Inputs(wiki, options.seed), options.calls + 1)):
            if options.only and job.feature.split()[0] not in options.only.split(","):
                continue
            ways = {"python": functools.partial(in_python, wiki), "http": post}
            name, peer = peers.get(job.feature, (None, None))
            if peer:
                ways["peer"] = lambda call, peer=peer: peer(**call.arguments)
            with contextlib.suppress(UnsupportedError):
                times = measured(job, ways, kb, Path(scratch))
                yield {"feature": job.feature, "size": job.size, "against": name, **times}


def line_of(row: dict[str, Any]) -> str:
    line = (
        f"{row['feature']:21}{row['size']:6}{1000 * row['python']:10.2f}{1000 * row['http']:10.2f}"
    )
    line += f"{1000 * row['command']:10.0f}" if "command" in row else 10 * " "
    return line + (
        f"  {row['peer'] / row['python']:.1f}x {row['against']}" if row["against"] else ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kbs", nargs="+")
    parser.add_argument("--spacy")
    parser.add_argument("--rivals", type=Path)
    parser.add_argument("--out", type=Path, help="the rows, as JSON")
    parser.add_argument("--only", help="such as link,tag")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--calls", type=int, default=9)
    options = parser.parse_args()
    rows = []
    for kb in options.kbs:
        info = wikisense.open(kb).info()
        print(f"\n{kb}: {info.articles:,} articles; milliseconds")
        print(f"{'':27}{'Python':>10}{'HTTP':>10}{'command':>10}")
        for row in rows_of(kb, options):
            print(line_of(row), flush=True)
            rows.append({"articles": info.articles, **row})
    if options.out:
        options.out.write_text(json.dumps(rows, indent=1))
    if options.rivals:
        for script, argument in [
            ("export.speed", options.rivals / "wikiextractor"),
            ("building.speed", options.rivals / "wikipedia2vec"),
            ("search.speed", options.kbs[0]),
        ]:
            print(f"\n{script}", flush=True)
            subprocess.run([sys.executable, "-m", "benchmarks", script, argument], check=True)


if __name__ == "__main__":
    main()
