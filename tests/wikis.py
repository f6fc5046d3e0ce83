"""Writes small MediaWiki exports for tests."""

from xml.sax.saxutils import escape, quoteattr

NAMESPACES = {1: "Talk", 6: "File", 10: "Template", 12: "Help", 14: "Category", 3000: "Runbook"}


def page(title, text, *, id=None, revision=None, date="2020-01-01", redirect=None, extra=""):
    """One `<page>`, as a function of its place in the dump, which gives the default ids."""
    numbers = {name: number for number, name in NAMESPACES.items()}
    namespace = numbers.get(title.partition(":")[0], 0)
    flag = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    return lambda place: (
        f"<page>\n<title>{escape(title)}</title><ns>{namespace}</ns><id>{id or place}</id>{flag}\n"
        f"<revision><id>{revision or 1000 + place}</id><timestamp>{date}T00:00:00Z</timestamp>"
        f"<contributor><username>Someone</username><id>77</id></contributor>{extra}\n"
        f'<text xml:space="preserve">{escape(text)}</text></revision>\n</page>\n'
    )


def redirect(title, target, **options):
    return page(title, f"#REDIRECT [[{target}]]", redirect=target, **options)


def dump(*pages, lang="en", base="https://wiki.test/wiki/Main_Page", case="first-letter"):
    """The bytes of an export. A page may also be given as (title, text)."""
    namespaces = "".join(
        f'<namespace key="{n}">{name}</namespace>' for n, name in NAMESPACES.items()
    )
    made = [page(*item) if isinstance(item, tuple) else item for item in pages]
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" '
        f'xml:lang="{lang}">\n<siteinfo><sitename>Test</sitename><dbname>testwiki</dbname>'
        f"<base>{base}</base><case>{case}</case>"
        f'<namespaces><namespace key="0" />{namespaces}</namespaces></siteinfo>\n'
        + "".join(make(place) for place, make in enumerate(made, 1))
        + "</mediawiki>\n"
    ).encode()
