"""A folder of Markdown notes builds as a wiki."""

import re
import tarfile
import unicodedata

import pytest

import wikisense
from wikisense.errors import InputError, LimitError
from wikisense.markdown.prose import markdown_prose

PLAN = """\
---
aliases: [Backups, "Nightly dump"]
owner: "[[Storage team]]"
systems:
  - [[Postgres]]
  - Redis
tags: [runbook/nightly]
version: 1.10
---
# Backup plan

The *nightly* job copies [the database](db/Postgres.md#setup) to the [[storage TEAM]]'s disks.
See [the web](https://example.org) and `[[no link]]`. {{Braces}} ''stay''. %% [[Hidden]] %% #urgent

%%
Private

notes
%%

```sh
pg_dump [[Postgres]]
```
## Steps
1. Stop [[Postgres#Stopping|the server]]
   - [ ] check [[Missing]]

| tool | use |
|---|---|
| [[Postgres\\|pg]] | data |

> [!note] Mind ![[gap.png]] [the client](../dev/C%23.md)
"""
NOTES = {
    "ops/backup_plan.md": PLAN,
    "ops/db/Postgres.md": "A database. See [[backup_plan]], [[nightly dump]] and [[dev/README]].",
    "Storage team.md": "They keep disks, in the [[Café]].",
    "dev/C#.md": "A language.",
    "README.md": "The top.",
    "dev/README.md": "For developers.",
    unicodedata.normalize("NFD", "Café.md"): "",
    "plain.txt": "Not [[Postgres]].",
}


def built(folder, notes, change=str):
    for name, text in notes.items():
        (path := folder / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(change(text).encode())
    return wikisense.build(folder / "notes", folder / "kb", stages=[])


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    return built(tmp_path_factory.mktemp("vault"), NOTES)


def links(page):
    return [(link.anchor, link.target) for link in page.links]


def test_the_text_is_the_prose_without_code_comments_or_front_matter(wiki):
    assert wiki.page("backup_plan").text.split("\n") == [
        "The nightly job copies the database to the storage TEAM's disks. See the web and "
        "[[no link]]. {{Braces}} ''stay''. #urgent",
        "Steps",
        "Stop the server",
        "check Missing",
        "Mind the client",
    ]
    assert [section.title for section in wiki.page("backup_plan").sections] == ["Steps"]


def test_highlights_footnote_marks_and_block_ids_are_no_words(tmp_path):
    note = "Be ==very careful==[^1] if a == b or `[^a]` is x^2. ^step-1\n\n[^1]: It may bite."
    text = built(tmp_path, {"Care.md": note}).page("Care").text
    assert text == "Be very careful if a == b or [^a] is x^2.\nIt may bite."


def test_links_lead_by_name_alias_or_path_in_any_case(wiki):
    assert links(wiki.page("backup_plan")) == [
        ("Storage team", "Storage team"),
        ("Postgres", "Postgres"),
        ("the database", "Postgres"),
        ("storage TEAM", "Storage team"),
        ("the server", "Postgres"),
        ("pg", "Postgres"),
        ("the client", "C#"),
    ]
    targets = [target for _, target in links(wiki.page("Postgres"))]
    assert targets == ["backup_plan", "backup_plan", "dev/README"]
    assert links(wiki.page("Storage team")) == [("Café", "Café")]
    assert (wiki.page("plain").text, wiki.page("plain").links) == ("Not [[Postgres]].", [])


def test_aliases_redirect_and_tags_folders_and_fields_are_kept(wiki):
    names = ("Backups", "Nightly dump", "Backup plan")
    assert {wiki.page(name).title for name in names} == {"backup_plan"}
    assert wiki.page("Backups").categories == ["ops", "runbook/nightly", "urgent"]
    assert wiki.category("ops").children == ["ops/db"]
    assert [(fact.field, fact.value, fact.title) for fact in wiki.facts("Backups")] == [
        ("owner", "Storage team", "Storage team"),
        ("systems", "Postgres", "Postgres"),
        ("systems", "Redis", None),
        ("version", "1.10", None),
    ]


def test_notes_saved_on_windows_read_the_same(wiki, tmp_path):
    other = built(tmp_path, NOTES, lambda text: "\ufeff" + text.replace("\n", "\r\n"))
    assert other.page("backup_plan") == wiki.page("backup_plan")


def test_front_matter_that_is_not_yaml_is_named_and_kept_as_text(tmp_path, caplog):
    wiki = built(tmp_path, {"A.md": "---\nok: 1\nby: @me\n---\nText."})
    assert "A.md, line 3: the front matter is not YAML" in caplog.text
    assert "@me" in wiki.page("A").text


def test_front_matter_cannot_multiply_itself(tmp_path):
    rows = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(LimitError, match=r"A\.md: the front matter has over"):
        built(tmp_path, {"A.md": "\n".join(["---", "k0: &k0 x", *rows, "---", "Text."])})


def test_a_note_that_is_not_utf8_is_named(tmp_path):
    (tmp_path / "A.md").write_bytes(b"ok\ncaf\xe9")
    with pytest.raises(InputError, match=r"A\.md, line 2"):
        wikisense.build(tmp_path / "A.md", tmp_path / "kb")


def test_a_real_vault(data, tmp_path):
    with tarfile.open(data / "wiki/obsidian-hub-vault/vault.tar.xz") as archive:
        archive.extractall(tmp_path / "vault", filter="data")
    info = wikisense.build(tmp_path / "vault", tmp_path / "kb", stages=[]).info()
    assert (info.articles, info.broken_redirects) == (3686, 0)
    assert info.links > 11_000


@pytest.mark.parametrize(
    "source",
    [
        "YES NO.txt, NO.tar.gz and NO.NO@NO.org. YES. YES.YES, www.a.org/NO",
        "YES @NO YES ^NO",
        '!!! note "NO"\n    YES\n\n:::tip NO\nYES\n:::',
    ],
)
def test_no_link_goes_into_a_name_that_programs_read(source):
    prose = markdown_prose(source)
    for word in re.finditer("YES|NO", source):
        assert prose.is_open(*word.span()) == (word[0] == "YES"), word


def test_a_name_with_a_dot_may_be_linked_whole():
    prose = markdown_prose("Node.js runs it.")
    assert (prose.is_open(0, 7), prose.is_open(0, 4)) == (True, False)
