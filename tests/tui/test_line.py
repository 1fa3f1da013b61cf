import pytest

from referee.tui.line import Line


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("backspace", "note a sho|"),
        ("left left delete", "note a sh|t"),
        ("home right", "n|ote a shot"),
        ("home backspace left", "|note a shot"),
        ("ctrl+a ctrl+e right delete", "note a shot|"),
        ("ctrl+w ctrl+w", "note |"),
        ("ctrl+left ctrl+u", "|shot"),
        ("home ctrl+right ctrl+right ctrl+k", "note a|"),
        ("f9", "note a shot|"),
    ],
)
def test_editing(keys, expected):
    line = Line()
    line.insert("note a shot")
    for key in keys.split():
        line.edit(key)
    line.insert("|")
    assert line.text == expected


def test_cycling_offers_what_begins_with_the_typed_text_and_comes_round_to_it():
    line, seen = Line(), []
    line.insert("1")
    for _ in range(3):
        line.cycle(["2", "10", "11"], 1)
        seen.append(line.text)
    assert seen == ["10", "11", "1"]


@pytest.mark.parametrize("filler", ["x", "槍"])
def test_a_long_line_keeps_its_cursor_in_view(filler):
    line = Line()
    line.insert(filler * 200 + "end")
    assert line.draw(30).plain.endswith("end ")
    assert line.draw(30).cell_len <= 30
