"""The README's comments, which give results in words, are true. test_docs.py runs the rest."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_python_example_does_what_its_comments_say(sample_kb, monkeypatch):
    monkeypatch.setenv("WIKISENSE_KB", str(sample_kb))
    code = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    scope, results = {}, []
    for line in code.splitlines():
        if line.startswith("wiki."):
            results.append(eval(line, scope))
        else:
            exec(line, scope)
    mentions, listed, score, concepts, entities, hits, answers = results
    assert [mention.title for mention in mentions] == ["Mercury (planet)", "Planet", "Sun"]
    assert {entity.title: entity.type for entity in listed}["Salzburg"] == "LOC"
    assert 0 < score < 1
    assert [concept.title for concept in concepts[:2]] == ["Jaguar Cars", "Car"]
    assert [entity.label for entity in entities] == ["PER", "LOC"]
    assert {hit.id for hit in hits[:3]} == {"Cougar", "Big cat", "Tiger"}
    assert answers[0].text == "Salzburg" and "Salzburg" in answers[0].evidence
