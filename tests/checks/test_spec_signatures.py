import json

import pytest

from worldgen.checks.pddl import check_domain, spec_signatures

DOMAIN = """(define (domain d) (:requirements :typing) (:types place - object room - place)
  (:predicates (at ?p - place) (door ?a ?b - room))
  (:action go :parameters (?a ?b - room) :precondition (door ?a ?b) :effect (at ?b)))"""
SPEC = """# A house
## Types
- `room - place`: indoors.
## Predicates
- `(at ?p - place)`: here.
- `(door ?a ?b - room)`: a way.
## Actions
- `(go ?a - room ?b - room)`: walk.
  - (at ?b): a fact in the description, not an action.
## Notes
- (teleport ?a): in another section.
"""


def found(spec=SPEC, domain=DOMAIN):
    return {
        (item.severity, item.code) for item in check_domain(domain, spec=spec, portability=False).findings
    }


@pytest.mark.parametrize(
    "entry",
    [
        "- `(go ?a ?b)`: walk",
        "(GO ?a ?b - room): walk",
        "1. **go <?a> <?b>**: walk",
        "* **go** <?a - room> <?b: walk",
        "- go(?a, ?b) - walk",
        "- **go (?a - room ?b - room)**",
        "#### `(go ?a ?b)`\n- (at ?b): afterwards",
    ],
)
@pytest.mark.parametrize("heading", ["### Actions", "**Actions:**"])
def test_ways_to_write_a_signature(heading, entry):
    (signature,) = spec_signatures(f"{heading}\n{entry}\n").signatures
    assert (signature.name, len(signature.types)) == ("go", 2)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("go ", "go "), set()),
        (("action go", "action goto"), {("error", "missing-action"), ("error", "extra-action")}),
        (("door", "gate"), {("error", "missing-predicate"), ("warning", "extra-predicate")}),
        (("(at ?p - place)", "(at ?p - room)"), {("error", "wrong-signature")}),
        (
            ("(?a ?b - room)", "(?a ?b ?c - room)"),
            {("error", "wrong-signature"), ("warning", "unused-parameter")},
        ),
        (("room - place)", "room)"), {("error", "wrong-signature"), ("error", "wrong-type")}),
    ],
)
def test_a_domain_against_its_spec(edit, expected):
    assert found(domain=DOMAIN.replace(*edit)) == expected


def test_a_missing_type_is_only_a_warning():
    assert found(SPEC.replace("## Types", "## Types\n- **garden**: outdoors.")) == {
        ("warning", "missing-type")
    }


@pytest.mark.parametrize("line", ["- Something to run with.", "Add others as needed."])
def test_a_list_that_is_partly_in_words_allows_more_actions(line):
    domain = DOMAIN[:-1] + "(:action dash :parameters (?a - room) :effect (at ?a)))"
    assert found(SPEC.replace("## Actions", f"## Actions\n{line}"), domain) == set()


def test_text2world_gold_domains_raise_no_false_alarm(shared_data):
    items = json.loads((shared_data / "text2world/our_benchmark.json").read_text())
    faulty = {
        item["id"]
        for item in items
        if not check_domain(item["pddl_domain"], spec=item["corrected_description"], portability=False).passed
    }
    # 16 leaves a parameter untyped, 91 has more parameters than it describes, and 187 lacks a parenthesis.
    assert faulty == {16, 91, 187}
