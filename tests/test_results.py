import json

import wikisense


def test_a_result_has_a_json_form_all_the_way_down():
    link = {"start": 2, "end": 3, "anchor": "é", "target": "É", "kind": "content"}
    parsed = wikisense.parse("a [[é]]")
    assert json.loads(parsed.to_json())["links"] == [link] == [parsed.links[0].to_dict()]
