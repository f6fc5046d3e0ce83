import pytest

import wikis
import wikisense

PAGES = {
    "Kurt Cobain": "Kurt Cobain was an American rock star. He sang, and his songs sold.",
    "Bill Gates": "Bill Gates is an American businessman. He gave his money away.",
    "Shimon Peres": "Shimon Peres was an Israeli statesman. He served as President of Israel.",
    "Garry Kasparov": "Garry Kasparov is a chess player. He won his title in 1985.",
    "Ada Moss": "Ada Moss lives with her sister. She paints.\n[[Category:English chemists]]",
    "Ida Fenn": "Ida Fenn is a poet. She is the daughter of a chemist, and her books are short.",
    "Zuri Okafor": "Zuri Okafor is a runner. She won her first race in 2001.",
    "Tavi Lund": "Tavi Lund is a runner. He won his first race in 2002.",
    "The Larks": "The Larks are a band from Wales.",
    "Sorland": "Sorland is a country in the north.",
    "Brenna": "Brenna is a town.",
    "Nordvik": "Nordvik is a shipping company. Its first engineer was the inventor Olaf Brekke.",
}


@pytest.fixture(scope="session")
def build_people(tmp_path_factory):
    """Builds the small wiki, with some pages changed."""

    def build_people(changed=(), lang="en", **options):
        folder = tmp_path_factory.mktemp("people")
        (folder / "dump.xml").write_bytes(wikis.dump(*(PAGES | dict(changed)).items(), lang=lang))
        return wikisense.build(folder / "dump.xml", folder / "kb", **options)

    return build_people


@pytest.fixture(scope="session")
def people(build_people):
    return build_people()


@pytest.fixture
def tied():
    """The words of the other mentions in the cluster of these words' last use."""

    def tied(wiki, text, words, **options):
        span = text.rindex(words), text.rindex(words) + len(words)
        cluster = next((c for c in wiki.corefer(text, **options) if span in c), [])
        return [text[start:end] for start, end in cluster if (start, end) != span]

    return tied
