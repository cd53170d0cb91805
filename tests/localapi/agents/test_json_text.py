import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tractatus_localapi.agents.json_text import rewritten, without_comments

WORDS = st.sampled_from(["a", "b", "//", "/*", "*/", '"', "\\", ",", "é", "}"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 1) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=4),
)
OBJECTS = st.dictionaries(WORDS, VALUES, max_size=4)


@settings(max_examples=200)
@given(OBJECTS, OBJECTS, st.sampled_from(["\n", " // it's, \"odd\r\n", "/* , ] */"]))
def test_any_text_can_be_changed_to_hold_any_value(old, new, line_end):
    text = json.dumps(old, indent=1).replace("\n", line_end)
    assert rewritten(text, old) == text
    result = json.loads(without_comments(rewritten(text, new)))
    assert json.dumps(result, sort_keys=True) == json.dumps(new, sort_keys=True)


def test_comments_and_layout_stay():
    text = '// top\n{\n\t"a": [1,2], // one\n\t"b": 2 // two\n}\n'
    grown = rewritten(text, {"a": [1, 2], "b": 2, "c": {"d": 3}})
    assert grown == '// top\n{\n\t"a": [1,2], // one\n\t"b": 2, // two\n\t"c": {\n\t\t"d": 3\n\t}\n}\n'
    assert "// one" in rewritten(text, {"a": [1, 2]})
