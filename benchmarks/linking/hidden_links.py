"""How many hidden links `add_links` restores on a small wiki, and a sample of its other links.

    python -m benchmarks linking.hidden_links SOURCE WORK [--sample N]

SOURCE is a folder of Markdown notes, or a dump. A fifth of the links in its running text are
replaced by their words before the build, so that nothing is learned from them. A link counts as
hidden if its page has no other link to that target, since only first mentions are proposed.
"""

import argparse
import random
import re
import shutil
from pathlib import Path
from xml.sax.saxutils import escape, unescape

import wikisense
from wikisense.dumps.streams import open_dump
from wikisense.markdown.prose import markdown_prose
from wikisense.wikitext.prose import wikitext_prose

SHARE = 0.2
PROSE = {"markdown": markdown_prose, "wikitext": wikitext_prose}
PAGE = re.compile(r"(?s)(<title>([^<]*)</title>\s*<ns>0</ns>.*?<text[^>]*>)([^<]*)")


def hide(source: str, format: str, draw: random.Random) -> tuple[str, list[tuple[str, str]]]:
    """The source without some of its wiki links, and those links as (words, target)."""
    hidden = []
    for start, end, target in reversed(PROSE[format](source).links):
        opening = source.rfind("[[", 0, start)
        is_plain = end > start and source.startswith("]]", end) and source[opening - 1] != "!"
        if is_plain and draw.random() < SHARE:
            hidden.append((source[start:end], target.partition("#")[0]))
            source = source[:opening] + source[start:end] + source[end + 2 :]
    return source, hidden


def prepared(source: Path, work: Path) -> tuple[Path, dict[str, tuple[str, list[tuple[str, str]]]]]:
    """A copy of the wiki with links hidden, and each page's new source and hidden links."""
    draw, pages = random.Random(0), {}
    if source.is_dir():
        copy = shutil.copytree(source, work / "notes", dirs_exist_ok=True)
        for path in sorted(copy.rglob("*.md")):
            pages[path.stem] = hide(path.read_text("utf-8"), "markdown", draw)
            path.write_text(pages[path.stem][0], "utf-8")
        return copy, pages

    def changed(page: re.Match[str]) -> str:
        text = unescape(page[3], {"&quot;": '"'})
        pages[unescape(page[2])] = result = hide(text, "wikitext", draw)
        return page[1] + escape(result[0])

    with open_dump(source) as stream:
        xml = b"".join(iter(lambda: stream.read(1 << 24), b"")).decode()
    (work / "dump.xml").write_text(PAGE.sub(changed, xml), "utf-8")
    return work / "dump.xml", pages


def targets(wiki: wikisense.Wiki, source: str, format: str) -> dict[str, tuple[int, int]]:
    """The pages that a source links to, each with where one link's words are."""
    links = PROSE[format](source).links
    pages = ((wiki.page(link.target.partition("#")[0] or "#"), link) for link in links)
    return {page.title: (link.start, link.end) for page, link in pages if page}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("work", type=Path, help="a folder for the copy and its knowledge base")
    parser.add_argument("--sample", type=int, default=100, help="how many proposals to print")
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    format = "markdown" if options.source.is_dir() else "wikitext"
    copy, pages = prepared(options.source, options.work)
    wiki = wikisense.build(copy, options.work / "kb", stages=["linker"])
    wanted = restored = 0
    proposals = []
    for title, (source, hidden) in pages.items():
        before = targets(wiki, source, format)
        lost = {page.title for _, name in hidden if name and (page := wiki.page(name))}
        lost -= {*before, title}
        linked = wiki.add_links(source, format, title)
        new = {t: at for t, at in targets(wiki, linked, format).items() if t not in before}
        wanted, restored = wanted + len(lost), restored + len(lost & new.keys())
        for target, (start, end) in new.items():
            around = " ".join(linked[max(start - 60, 0) : end + 30].split())
            proposals.append(f"{'hidden' if target in lost else 'new'}\t{target}\t{around}")
    print(f"{restored:,} of {wanted:,} hidden links restored, of {len(proposals):,} proposals")
    print(*random.Random(2).sample(proposals, min(options.sample, len(proposals))), sep="\n")


if __name__ == "__main__":
    main()
