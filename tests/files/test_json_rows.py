import json

from wikisense.files.json_rows import json_text


def test_each_row_is_one_line_for_any_reader():
    rows = [{"text": f"é{mark}b"} for mark in "\n\r\x0b\x0c\x1c\x85\u2028\u2029"]
    lines = json_text(rows).splitlines()
    assert list(map(json.loads, lines)) == rows
    assert all("é" in line for line in lines)
