"""What a knowledge base holds, and how its build went."""

from dataclasses import dataclass
from typing import Any

from wikisense.results import Result
from wikisense.store.generation import Store

# Whole wikis have a few red links in a hundred. Far more means that pages are missing.
_HIGH_OUTSIDE_SHARE = 0.4


@dataclass(frozen=True, slots=True)
class Info(Result):
    """What a knowledge base holds, and how its build went."""

    path: str
    name: str
    lang: str
    base_url: str
    built: str
    format: int
    size: int  # bytes on disk
    dump: dict[str, Any] | None  # where the sources were downloaded from
    sources: list[dict[str, Any]]
    partial: bool
    pages_read: int
    articles: int
    redirects: int
    category_pages: int
    pages_skipped: dict[str, int]  # by reason
    dropped_templates: dict[str, int]  # the commonest that could not be expanded, with their uses
    broken_redirects: int
    outside_pages: int
    held_out: int
    links: int
    outside_share: float  # of the links read, those that end at no article
    categories: int
    hidden_categories: int
    template_categories: int  # memberships that only the categorylinks table has
    coverage: dict[str, float]  # the share of articles with a Wikidata id, and so on
    tables: dict[str, dict[str, int]]  # rows read from each SQL table, and those joined to a page
    names: int
    terms: int | None
    concepts: int | None
    parts: dict[str, int]  # bytes on disk
    stages_skipped: dict[str, str]
    advice: list[str]
    licence: str


def info_of(store: Store) -> Info:
    manifest = store.manifest
    stages = manifest["stages"]
    roster, pages, links, categories = (
        stages[s] for s in ("roster", "pages", "links", "categories")
    )
    articles = store.pages.article_count
    partial = manifest["settings"]["partial"]
    outside_share = links["outside"] / max(links["read"], 1)
    advice = []
    if outside_share > _HIGH_OUTSIDE_SHARE and not partial:
        advice.append(
            f"{outside_share:.0%} of the links were dropped, since they end outside these files. "
            "If the files are a slice of a wiki, build with --partial to keep them."
        )
    sizes = {name: store.part(name).size for name in manifest["parts"]}
    return Info(
        path=str(store.folder.parent.parent),
        name=store.site.database or store.site.name,
        lang=store.site.lang,
        base_url=store.site.base_url,
        built=manifest["built"],
        format=manifest["format"],
        size=sum(sizes.values()),
        dump=manifest["dump"],
        sources=manifest["sources"],
        partial=partial,
        pages_read=roster["read"],
        articles=articles,
        redirects=roster["kept"]["redirects"],
        category_pages=roster["kept"]["categories"],
        pages_skipped=roster["skipped"],
        dropped_templates=stages.get("read", {}).get("dropped_templates", {}),
        broken_redirects=pages["broken_redirects"],
        outside_pages=pages["outside"],
        held_out=stages["holdout"]["articles"],
        links=links["kept"],
        outside_share=outside_share,
        categories=categories["categories"],
        hidden_categories=categories["hidden"],
        template_categories=categories["from_templates"],
        coverage={
            "wikidata_ids": pages["with_qid"] / articles,
            "language_links": stages["languages"]["articles"] / articles,
            "categories": categories["articles"] / articles,
        },
        tables={k: v for stage in stages.values() for k, v in stage.get("tables", {}).items()},
        names=stages["names"]["names"],
        terms=stages.get("terms", {}).get("terms"),
        concepts=stages.get("esa", {}).get("concepts"),
        parts=sizes,
        stages_skipped=manifest["skipped"],
        advice=advice,
        licence=manifest["licence"],
    )
