"""LangChain's own conformance tests for retrievers, and what ours adds."""

import asyncio

import pytest

from wikisense.errors import InputError

standard = pytest.importorskip("langchain_tests.integration_tests")

from wikisense.integrations.langchain import WikisenseRetriever  # noqa: E402

DOCS = [{"id": n, "text": f"# Diet\nTiger {n} eats deer.", "year": 2020 + n} for n in range(5)]


class TestOverAnIndex(standard.RetrieversIntegrationTests):
    retriever_constructor = WikisenseRetriever
    retriever_query_example = "tiger"

    @pytest.fixture(autouse=True)
    def _source(self, sample, tmp_path):
        self.source = sample.index(DOCS, tmp_path / "index")

    @property
    def retriever_constructor_params(self):
        return {"source": self.source}


class TestOverTheWiki(TestOverAnIndex):
    retriever_query_example = "music"

    @pytest.fixture(autouse=True)
    def _source(self, sample):
        self.source = sample


def test_a_filter_may_be_given_for_one_call(sample, tmp_path):
    retriever = WikisenseRetriever(source=sample.index(DOCS, tmp_path / "index"), k=2)
    [found] = retriever.invoke("deer", where={"year": 2023})
    assert (found.id, found.page_content) == ("3#7", "Tiger 3 eats deer.")
    assert found.metadata.items() >= {"id": 3, "section": "Diet", "year": 2023}.items()
    assert asyncio.run(retriever.ainvoke("deer", where={"year": 2023})) == [found]
    assert (retriever | len).invoke("deer") == 2
    whole = WikisenseRetriever(source=retriever.source, whole=True, where={"year": 2020})
    assert [each.page_content for each in whole.invoke("deer")] == [DOCS[0]["text"]]
    with pytest.raises(InputError, match="an Index or a Wiki"):
        WikisenseRetriever(source="index")
