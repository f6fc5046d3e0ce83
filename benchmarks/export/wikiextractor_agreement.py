"""Compares `wikisense extract` with WikiExtractor, run with the same flags on the 2016 slice.

Usage: WIKISENSE_DATA=DIR python -m benchmarks export.wikiextractor_agreement PATH_OF_WIKIEXTRACTOR
"""

import argparse
import html
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

Records = dict[str, dict[str, str]]

_DOC = re.compile(
    r'<doc id="(?P<id>\d+)" url="(?P<url>[^"]*)" title="(?P<title>[^"]*)">\n'
    r"(?P=title)\n\n(?P<text>.*?)\n\n</doc>\n",
    re.S,
)
_LINK = re.compile(r'<a href="([^"]*)">')


def run(command: list[str], dump: Path, flags: list[str]) -> Records:
    """The records by id. Fails unless every file has the expected name and layout."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "text")
        subprocess.run([*command, "-q", "-o", out, *flags, dump], check=True, capture_output=True)
        records: Records = {}
        for number, path in enumerate(sorted(out.glob("*/*"))):
            content = path.read_text("utf-8")
            assert path == out / f"AA/wiki_{number:02}", path
            if "--json" in flags:
                found = [json.loads(line) for line in content.splitlines()]
                assert content == "".join(json.dumps(record) + "\n" for record in found), path
            else:
                assert not _DOC.sub("", content), path
                found = [match.groupdict() for match in _DOC.finditer(content)]
            records.update((record["id"], record) for record in found)
    return records


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", _LINK.sub("", html.unescape(text)).replace("</a>", "")))


def targets(text: str) -> Counter[str]:
    """As titles, since WikiExtractor leaves them as they were typed. Web links are left out."""
    found = (html.unescape(unquote(href)) for href in _LINK.findall(html.unescape(text)))
    titles = (" ".join(t.partition("#")[0].replace("_", " ").split()) for t in found)
    return Counter(t[0].upper() + t[1:] for t in titles if t and "//" not in t)


def report_overlap(name: str, pairs: list[tuple[Counter[str], Counter[str]]]) -> None:
    shared = sum((ours & theirs).total() for ours, theirs in pairs)
    median = statistics.median((a & b).total() / b.total() for a, b in pairs if b)
    print(
        f"  {name}: we have {shared / sum(b.total() for _, b in pairs):.2%} of its "
        f"(median article {median:.2%}); it has {shared / sum(a.total() for a, _ in pairs):.2%} "
        "of ours"
    )


def compare(ours: Records, theirs: Records) -> None:
    filled = [key for key, record in theirs.items() if record["text"].strip()]
    common = [key for key in filled if key in ours]
    print(f"  records: ours {len(ours):,}; its {len(theirs):,}, of which {len(filled):,} have text")
    print(f"  of those, missing here: {[theirs[k]['title'] for k in filled if k not in ours]}")
    print(f"  same order: {common == [key for key in ours if key in set(common)]}")
    print(f"  same fields: {all(list(ours[k]) == list(theirs[k]) for k in common)}")
    for field in (name for name in theirs[common[0]] if name != "text"):
        equal = sum(ours[key][field] == theirs[key][field] for key in common)
        print(f"  same {field}: {equal:,} of {len(common):,}")
    for name, items in (("words", words), ("link targets", targets)):
        pairs = [(items(ours[key]["text"]), items(theirs[key]["text"])) for key in common]
        if any(b for _, b in pairs):
            report_overlap(name, pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikiextractor", help="the path of its command")
    rival = parser.parse_args().wikiextractor
    (dump,) = Path(os.environ["WIKISENSE_DATA"], "wiki/enwiki-2016-a-slice").glob("*.xml.bz2")
    for flags in ([], ["--json", "--links"]):
        print(" ".join(flags) or "<doc>")
        ours = run([sys.executable, "-m", "wikisense", "extract"], dump, flags)
        compare(ours, run([rival], dump, flags))


if __name__ == "__main__":
    main()
