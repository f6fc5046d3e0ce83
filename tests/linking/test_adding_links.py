"""`add_links` and its command, on a wiki too small to measure its own precision."""

import shutil
import subprocess

import pytest

import wikisense
from wikis import dump, page
from wikisense.errors import InputError

NOTES = {
    "Kestrel Queue": "It carries messages between the [[Billing Service]] and [[Tarnhelm]].",
    "Billing Service": "It sends invoices over the [[Kestrel Queue]], and logs to [[Tarnhelm]].",
    "Tarnhelm": "It stores the logs of the [[Billing Service]]. Ask for support when it is full.",
    "Support": "Who gives support at night. They watch the [[Kestrel Queue]].",
    "Outage": "The Billing Service lost the Kestrel Queue. Support restarted the Billing Service.",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "notes").mkdir()
    for title, text in NOTES.items():
        (folder / f"notes/{title}.md").write_text(text)
    (folder / "wiki.xml").write_bytes(dump(*(page(*note) for note in NOTES.items())))
    for source, kb in (("notes", "notes-kb"), ("wiki.xml", "wiki-kb")):
        wikisense.build(folder / source, folder / kb, stages=["linker"])
    return folder


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("Ask Tarnhelm, then Tarnhelm.\r\n", "Ask [[Tarnhelm]], then Tarnhelm.\r\n"),
        ("Ask Tarnhelm, or [[tarnhelm|it]].", None),
        (
            "== Tarnhelm ==\n{{a|Tarnhelm}}<ref>Tarnhelm</ref> <code>Tarnhelm</code> [Tarnhelm]",
            None,
        ),
        ("😀 {{Tarnhelm}} Ask '''Tarnhelm'''.", "😀 {{Tarnhelm}} Ask '''[[Tarnhelm]]'''."),
        ("Use the Kestrel\u00a0Queue.", "Use the [[Kestrel\u00a0Queue]]."),
        ("Use the Kestrel {{x}} Queue for support.", None),
        ("Edit Tarnhelm.conf, /etc/Tarnhelm/main, ~/Tarnhelm or old_Tarnhelm today.", None),
        ("Ask us and/or Tarnhelm.", "Ask us and/or [[Tarnhelm]]."),
        ("", None),
    ],
)
def test_wikitext_gains_first_mentions_in_prose(folder, source, wanted):
    assert wikisense.open(folder / "wiki-kb").add_links(source) == (wanted or source)


def test_a_page_is_not_linked_to_itself_and_repeats_can_be_asked_for(folder):
    wiki, source = wikisense.open(folder / "wiki-kb"), "Ask Tarnhelm, then Tarnhelm."
    assert wiki.add_links(source, title="Tarnhelm") == source
    assert wiki.add_links(source, repeats=True).count("[[") == 2
    with pytest.raises(InputError, match="wikitext or markdown"):
        wiki.add_links(source, "html")


def test_markdown_gets_wiki_links_or_addresses(folder):
    source = "# Tarnhelm\n`Tarnhelm` Ask **Tarnhelm**."
    notes, wiki = (wikisense.open(folder / kb) for kb in ("notes-kb", "wiki-kb"))
    assert notes.add_links(source, "markdown") == source.replace("*Tarnhelm", "*[[Tarnhelm]]")
    address = "*[Tarnhelm](https://wiki.test/wiki/Tarnhelm)"
    assert (linked := wiki.add_links(source, "markdown")) == source.replace("*Tarnhelm", address)
    assert wiki.add_links(f"{linked} Ask Tarnhelm.", "markdown").count("](") == 1


OUTAGE = (
    "The [[Billing Service]] lost the [[Kestrel Queue]]. Support restarted the Billing Service."
)


def test_the_command_writes_a_diff_and_edits_only_when_told(folder, tmp_path, run):
    notes, kb = shutil.copytree(folder / "notes", tmp_path / "notes"), ("--kb", folder / "notes-kb")
    (notes / "Outage.md").rename(outage := notes / "Last outage.md")
    assert run("add-links", notes, *kb, "--out", tmp_path / "links.diff")[0] == 0
    assert outage.read_text() == NOTES["Outage"]
    assert run("add-links", notes, *kb, "--out", outage)[0] == 1
    if shutil.which("git"):
        subprocess.run(["git", "apply", "../links.diff"], cwd=notes, check=True)
        assert outage.read_text() == OUTAGE
    outage.write_bytes(b"\xef\xbb\xbf" + NOTES["Outage"].encode() + b"\r\n")
    assert run("add-links", notes, *kb, "--in-place")[0] == 0
    assert outage.read_bytes() == b"\xef\xbb\xbf" + OUTAGE.encode() + b"\r\n"


def test_notes_that_link_by_path_get_paths(folder, tmp_path, run):
    (tmp_path / "ops").mkdir()
    (tmp_path / "Kestrel Queue.md").write_text("See [the log](ops/Log.md).")
    (tmp_path / "ops/Log.md").write_text("We use the Kestrel Queue.\n")
    diff = run("add-links", tmp_path, "--kb", folder / "notes-kb")[1]
    assert "+We use the [Kestrel Queue](../Kestrel%20Queue.md).\n" in diff


def test_a_dump_gives_xml_with_the_changed_pages(folder, tmp_path, run):
    out = tmp_path / "links.xml"
    assert run("add-links", folder / "wiki.xml", "--kb", folder / "wiki-kb", "--out", out)[0] == 0
    xml = out.read_text()
    assert (xml.count("<page>"), OUTAGE in xml) == (1, True)
    assert "<timestamp>2020-01-01T00:00:01Z</timestamp>" in xml
