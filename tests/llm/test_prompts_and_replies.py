import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import UndefinedError

from worldgen.llm import Prompts, fenced_block, json_in
from worldgen.llm.prompts import fenced


def test_a_missing_value_is_an_error_and_a_given_one_stays_text():
    prompts = Prompts("worldgen.generate")
    assert "{{ 7 * 7 }}" in prompts.render("spec", spec="{{ 7 * 7 }}", brief=[])
    with pytest.raises(UndefinedError):
        prompts.render("spec", spec="")


@given(st.text("`a \n~", min_size=1).filter(str.strip))
def test_no_text_can_close_its_own_fence(text):
    assert fenced_block(f"Before.\n{fenced(text, 'x')}\nAfter.", "x").strip() == text.strip()


@pytest.mark.parametrize(
    "reply",
    ["```pddl\n(a)\n```", "Here: ```pddl\n(a)```", "~~~ PDDL\n(a)\n~~~", "```pddl (a)```", "```pddl\n(a)"],
)
def test_fences_as_models_write_them(reply):
    assert fenced_block(reply, "pddl").strip() == "(a)"


def test_a_fence_inside_a_line_of_code_does_not_end_the_block():
    assert fenced_block('```python\nmark = "```"\nb = 2\n```', "python") == 'mark = "```"\nb = 2\n'


def test_json_is_found_among_prose_with_brackets():
    assert json_in('See [1] and {this}: {"a": [1, {"b": 2}]} or {}.') == {"a": [1, {"b": 2}]}
