"""A loopback server laid out like Wikimedia's download site, with faults on request.

with DumpServer() as server:
    server.add_run("simplewiki", "20261101", [bz2_xml], tables={"redirect": gz_sql})
    server.fail("multistream.xml.bz2", Fault(drop_after=100), Fault(status=429))
    find_dump("simple", mirror=server.url)
"""

import gzip
import hashlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

# Each table's job in dumpstatus.json, and its columns.
TABLES = {
    "page_props": ("pagepropstable", "pp_page pp_propname pp_value pp_sortkey"),
    "langlinks": ("langlinkstable", "ll_from ll_lang ll_title"),
    "categorylinks": (
        "categorylinkstable",
        "cl_from cl_sortkey cl_timestamp cl_sortkey_prefix cl_type cl_collation_id cl_target_id",
    ),
    "linktarget": ("linktargettable", "lt_id lt_namespace lt_title"),
    "redirect": ("redirecttable", "rd_from rd_namespace rd_title rd_interwiki rd_fragment"),
}


def sql_table(table, rows=()):
    """A gzipped dump of one of TABLES. Rows are tuples of int, str or None."""

    def literal(value):
        if isinstance(value, str):
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return "NULL" if value is None else str(value)

    columns = ",\n".join(f"  `{name}` blob" for name in TABLES[table][1].split())
    values = ",".join(f"({','.join(map(literal, row))})" for row in rows)
    insert = f"INSERT INTO `{table}` VALUES {values};\n" if values else ""
    text = f"-- MariaDB dump\nCREATE TABLE `{table}` (\n{columns}\n);\n{insert}-- Dump completed\n"
    return gzip.compress(text.encode(), mtime=0)


@dataclass
class Fault:
    """How one answer departs from the right one. A header set to None is left out."""

    status: int | None = None
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    drop_after: int | None = None
    ignore_range: bool = False
    delay: float = 0.0


class Request(NamedTuple):
    method: str
    target: str
    headers: dict
    time: float


class DumpServer:
    """`files` maps a path to its bytes, and may be edited. Also answers as an HTTP proxy."""

    def __init__(self, *, runs_under="", tls=None):
        self.files = {}
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._faults = []
        self._lock = threading.Lock()
        self._runs_under = runs_under
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.site = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._http.shutdown()
        self._http.server_close()

    def add_run(self, wiki, date, parts, *, tables=None, unfinished=()):
        """A classic run, with several parts as on a big wiki. Tables not given are empty."""
        date = date.replace("-", "")
        stem = "pages-articles-multistream"
        whole = {f"{stem}.xml.bz2": b"".join(parts), f"{stem}-index.txt.bz2": b"index"}
        jobs = {"articlesmultistreamdump": whole}
        if len(parts) > 1:
            jobs = {"articlesmultistreamdump": {}, "articlesmultistreamdumprecombine": whole}
            for n, part in enumerate(parts, 1):
                jobs["articlesmultistreamdump"] |= {
                    f"{stem}{n}.xml-{_page_range(n)}.bz2": part,
                    f"{stem}-index{n}.txt-{_page_range(n)}.bz2": b"index",
                }
        for table, (job, _) in TABLES.items():
            jobs[job] = {f"{table}.sql.gz": (tables or {}).get(table) or sql_table(table)}

        status = {"metahistorybz2dump": {"status": "skipped", "updated": ""}}
        for job, files in jobs.items():
            status[job] = {"status": "in-progress" if job in unfinished else "done", "files": {}}
            for ending, content in sorted(files.items()):
                name = f"{wiki}-{date}-{ending}"
                self.files[f"{self._runs_under}/{wiki}/{date}/{name}"] = content
                status[job]["files"][name] = {
                    "size": len(content),
                    "url": f"/{wiki}/{date}/{name}",
                    "md5": hashlib.md5(content).hexdigest(),
                    "sha1": hashlib.sha1(content).hexdigest(),
                }
        report = json.dumps({"jobs": status, "version": "0.8"}).encode()
        self.files[f"{self._runs_under}/{wiki}/{date}/dumpstatus.json"] = report
        self.files[f"{self._runs_under}/{wiki}/latest/{wiki}-latest-md5sums.txt"] = b""

    def add_export(self, wiki, date, shards, *, finished=True):
        """A Content File Export. `date` has dashes."""
        folder = f"/other/mediawiki_content_current/{wiki}/{date}/xml/bzip2"
        named = {f"{wiki}-{date}-{_page_range(n)}.xml.bz2": s for n, s in enumerate(shards, 1)}
        self.files |= {f"{folder}/{name}": shard for name, shard in named.items()}
        if finished:
            lines = [f"{hashlib.sha256(named[n]).hexdigest()}  {n}\n" for n in sorted(named)]
            self.files[f"{folder}/SHA256SUMS"] = "".join(lines).encode()

    def path(self, ending):
        """The one path in `files` that ends so."""
        (path,) = [path for path in self.files if path.endswith(ending)]
        return path

    def fail(self, ending, *faults):
        """Spoil the next GET requests for paths that end so, one fault each."""
        self._faults += [(ending, fault) for fault in faults]

    def gets(self, ending):
        return [r for r in self.requests if r.method == "GET" and r.target.endswith(ending)]

    def _fault_for(self, path):
        with self._lock:
            for number, (ending, _) in enumerate(self._faults):
                if path.endswith(ending):
                    return self._faults.pop(number)[1]
        return Fault()

    def _content(self, path):
        if not path.endswith("/"):
            return self.files.get(path)
        below = [name.removeprefix(path) for name in self.files if name.startswith(path)]
        names = sorted({"".join(name.partition("/")[:2]) for name in below})
        links = "".join(f'<a href="{name}">{name}</a>  -\n' for name in ["../", *names])
        return f"<html><body><pre>{links}</pre></body></html>".encode() if names else None

    def _hold(self, seconds):
        with self._lock:
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        time.sleep(seconds)
        with self._lock:
            self._at_once -= 1


def _page_range(number):
    return f"p{number * 100 - 99}p{number * 100}"


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, path = self.server.site, urlsplit(self.path).path
        site.requests.append(Request(self.command, self.path, dict(self.headers), time.monotonic()))
        fault = site._fault_for(path) if self.command == "GET" else Fault()
        site._hold(fault.delay)
        status, headers, body = self._answer(site._content(path), fault)
        headers = {"Content-Length": len(body), **headers, **fault.headers}
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: fault.drop_after])
        if fault.drop_after is not None or headers["Content-Length"] is None:
            self.close_connection = True

    def do_HEAD(self):
        self.do_GET()

    def _answer(self, content, fault):
        if fault.status or content is None:
            return fault.status or 404, {}, fault.body or b"<html>Sorry</html>"
        content = content if fault.body is None else fault.body
        if "Range" not in self.headers or fault.ignore_range:
            return 200, {}, content
        start, size = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")), len(content)
        if start >= size:
            return 416, {"Content-Range": f"bytes */{size}"}, b""
        return 206, {"Content-Range": f"bytes {start}-{size - 1}/{size}"}, content[start:]

    def log_message(self, *arguments):
        pass
