"""Lists bind in the forms that people write, prose does not, and what is not read is named."""

from pathlib import Path

import pytest

from worldgen.checks.pddl import binding_notes, check_domain, spec_signatures
from worldgen.world.knowledge import read_knowledge

WALK, LIGHT = "(walk ?from - place ?to - place)", "(light ?p - place)"
BULLETS = f"- `{WALK}`: walk along a path.\n- `{LIGHT}`: light the lantern.\n"
LISTS = {
    "bullets": BULLETS,
    "stars": f"* {WALK}: walk\n* {LIGHT}: light",
    "numbered": f"1. `{WALK}` - walk\n2. `{LIGHT}` - light",
    "numbered in brackets": f"(1) {WALK}: walk\n(2) {LIGHT}: light",
    "lettered": f"a) {WALK}: walk\nb) {LIGHT}: light",
    "indented": f"    - {WALK}: walk\n    - {LIGHT}: light",
    "loose, with details": f"- `{WALK}`\n\n  (at ?to): afterwards\n\n- `{LIGHT}`\n  - (dark ?p): before",
    "checkboxes": f"- [x] `{WALK}`: walk\n- [ ] `{LIGHT}`: light",
    "quoted block": f"> - {WALK}: walk\n> - {LIGHT}: light",
    "sentences": f"- `{WALK}` moves the person.\n- {LIGHT} lights the lantern.",
    "wrapped": f"- `(walk ?from - place\n  ?to - place)`: needs\n  (at ?from).\n- `{LIGHT}`: light",
    "bare lines": f"{WALK}: walk\n{LIGHT}: light",
    "bare lines over a rule": f"{WALK}: walk\n{LIGHT}: light\n---",
    "paragraphs": f"`{WALK}`: walk.\n\nPreconditions:\n- (at ?from)\n\n`{LIGHT}`: light.",
    "one line": f"`{WALK}`, and `{LIGHT}`.",
    "after a lead-in": f"The person can do two things:\n{BULLETS}",
    "bold": f"**{WALK}**\nWalks.\n\n**Effects:**\n- (at ?to)\n\n**{LIGHT}**\nLights.",
    "bold names": "- **walk** (?from - place, ?to - place): walk\n- **light** (?p - place): light",
    "calls": "- walk(?from - place, ?to - place): walk\n- light(?p - place): light",
    "python": "- `walk(from: place, to: place)`: walk\n- `light(p: place)`: light",
    "no parentheses": "- walk ?from ?to - place - walks a path\n- light <?p - place>: light",
    "Word's bullets": f"\u2022\t{WALK}: walk\n\u2022\t{LIGHT}: light",
    "Word's dashes": f"- {WALK} \u2014 walk\n- {LIGHT}\u2013light".replace(" - ", " \u2013 "),
    "Word's quotes": f"- \u201c{WALK}\u201d: walk\n- \u2018{LIGHT}\u2019 lights it",
    "Word's spaces": BULLETS.replace(" - ", "\u00a0\u2011\u00a0"),
    "full width": f"- {WALK}\uff1a走\n- {LIGHT}\uff1a点灯".replace("(", "\uff08").replace(")", "\uff09"),
    "Windows line ends": BULLETS.replace("\n", "\r\n"),
    "table": f"| Name | Meaning |\n|---|---|\n| `{WALK}` | walk |\n| `{LIGHT}` | light |",
    "table without borders": f"Name | Needs\n--- | ---\n{WALK} | (at ?from)\n{LIGHT} | (dark ?p)",
    "numbered table": f"| # | What | Signature |\n|-|-|-|\n| 1 | Walk | {WALK} |\n| 2 | Light | {LIGHT} |",
    "table of parameters": (
        "| Name | Parameters |\n|-|-|\n| walk | ?from - place, ?to - place |\n| **light** | `?p` (place) |"
    ),
    "sub-headings": f"### `{WALK}`\n- (at ?from): needed\n### 2. {LIGHT}\nLights.",
    "named sub-headings": f"### walk\n`{WALK}`\n\n(at ?to): after\n### Light\n```\n{LIGHT}\n```",
    "parameters below": (
        "### walk\n- **Parameters:** ?from ?to - place\n- Effect: (at ?to)\n"
        "### light\nParameters:\n- `?p - place`: where"
    ),
    "groups": f"### Getting about\n- {WALK}: walk\n### Lanterns\n- {LIGHT}: light\n### Notes\n- (at ?p): here",
    "nested groups": f"- **Getting about**\n  - {WALK}: walk\n- Lanterns:\n  - {LIGHT}: light",
    "code": f"```\n{WALK}  ; walk\n    (at ?from)\n{LIGHT}  # light\n```",
    "struck out and hidden": f"{BULLETS}- ~~(fly ?p)~~\n<!--\n- (swim ?p)\n-->",
}
TITLES = [
    "# Actions",
    "## ACTIONS:",
    "##Actions",
    "## Available actions (6)",
    "## 3.2 Actions",
    "## IV. The actions",
    "## **Actions**",
    "## \U0001f527 Actions",
    "## Operators",
    "## List of actions",
    "## Action signatures",
    "## Robot actions",
    "## Actions and their effects",
    "## Actions the person can take",
    "Actions\n-------",
    "**Actions**",
    "__Actions:__",
    "Actions:",
    "Some prose\nActions:",
    "The following actions are available:",
    "- a bullet\n**Actions**",
]
BOTH = [("walk", (("place",), ("place",))), ("light", (("place",),))]


def bound(spec, kind="action"):
    return [(one.name, one.types) for one in spec_signatures(spec).signatures if one.kind == kind]


@pytest.mark.parametrize("form", LISTS)
@pytest.mark.parametrize("kind", ["action", "predicate", "function"])
def test_a_list_binds(kind, form):
    spec = f"# Porch\n\nProse.\n\n## {kind.title()}s\n\n{LISTS[form]}\n\n## Goal\n- (lit ?p): all"
    assert bound(spec, kind) == BOTH
    assert binding_notes(spec)[1] == []


@pytest.mark.parametrize("title", TITLES)
def test_a_title_binds(title):
    assert bound(f"{title}\n{BULLETS}\n**Goal**\n- (lit ?p): all") == BOTH


def test_a_title_in_a_list_or_on_the_same_line_binds():
    assert bound(f"- **Actions**\n  - {WALK}\n  - {LIGHT}\n- **Goal**\n  - (lit ?p)") == BOTH
    assert bound(f"**Predicates:** `(at ?p)`\n**Actions:** `{WALK}`, `{LIGHT}`") == BOTH


def test_pddl_in_a_code_block_binds():
    spec = """## Predicates\n```pddl\n(:predicates (at ?p - place) ; here\n   (dark))\n```
## Functions\n```\n(:functions (oil ?p) - number\n (wind) - number)\n```
## Actions\n```lisp\n(:action walk\n :parameters (?from ?to - place)\n :effect (at ?to))
(:action light :parameters (?p - place))\n```"""
    assert bound(spec) == BOTH
    assert bound(spec, "predicate") == [("at", (("place",),)), ("dark", ())]
    assert bound(spec, "function") == [("oil", ((),)), ("wind", ())]


@pytest.mark.parametrize(
    "listed",
    [
        "- `place`: anywhere.\n- `room - place`: indoors.",
        "1. **Place** \u2013 anywhere at all\n2. **room \u2013 place** \u2014 indoors",
        "- place: anywhere\n- room - place: indoors",
        "- `place`\n  - `room - place`",
        "### place\nAnywhere.\n### room - place\nIndoors.",
        "| Type | Parent | Meaning |\n|-|-|-|\n| place | - | anywhere |\n| Room | place | indoors |",
        "```\nplace\nroom - place\n```",
        "- \u201cplace\u201d: anywhere\n- \u201croom - place\u201d: indoors",
    ],
)
def test_types_bind(listed):
    assert bound(f"## Object types\n{listed}", "type") == [("place", ()), ("room", (("place",),))]


def test_several_types_on_a_line_bind():
    assert [name for name, _ in bound("Types: place, room", "type")] == ["place", "room"]
    assert bound("## Types\n```\n(:types a b - c\n d)\n```", "type") == [
        ("a", (("c",),)),
        ("b", (("c",),)),
        ("d", ()),
    ]


@pytest.mark.parametrize(
    "spec",
    [
        f"## Forbidden actions\n{BULLETS}",
        f"## Example actions\n{BULLETS}",
        f"## Actions (not in this version)\n{BULLETS}",
        f"## Action preconditions\n{BULLETS}",
        f"## Effects of actions\n{BULLETS}",
        f"## Transactions\n{BULLETS}",
        f"```\n## Actions\n{BULLETS}```",
        f"## Changes\n- Add these.\n### Actions\n{BULLETS}",
        f"## Actions\nWalk about.\n## Changes\n**Actions:**\n{BULLETS}",
        "## Actions\nTo walk, the person needs\n(at ?from).",
        "## Actions\n`(at ?from)` is needed for a walk.",
        "## Actions\n- `(at ?from)` must hold before a walk.",
        "## Actions\nA walk from one place to another requires:\n- (at ?from)",
        "## Actions\n- Walking: the person moves.\n  - (at ?to): afterwards",
        "## Actions\n### walk\n- (at ?from): needed",
        "## Actions\n- Robot(s): they move.\n- (none)",
        "## Actions\n| Action | Needs |\n|-|-|\n| Walking about | (at ?from) |",
        "## Types\nThere are rooms, halls and so on.\n- Rooms are indoors.\n- **Note:** no cellars",
    ],
)
def test_prose_binds_nothing(spec):
    assert spec_signatures(spec).signatures == []


def test_a_listed_fact_under_a_sub_heading_is_no_action():
    assert bound("## Predicates\n- (at ?p)\n## Actions\n### Walking\n- (at ?to): afterwards") == []


def test_the_notes_say_what_binds(shared_data):
    spec = (shared_data / "faults/specs/table-of-actions.md").read_text()
    assert binding_notes(spec) == ([f"binding actions (2): {WALK}, {LIGHT}"], [])


@pytest.mark.parametrize(
    ("spec", "says"),
    [
        ("# P\n## Available actions\n- Walk about\n- Light", 'line 2: "Available actions" looks like a list'),
        ("## Predicates\n| A | B |\n|-|-|\n| is at | here |", '"Predicates" looks like a list of predicates'),
        (f"## Actions\n{BULLETS}- (rest ?p: sit", 'line 4: "(rest ?p: sit" binds nothing'),
        (f"## Predicates and functions\n{BULLETS}", "has signatures, but binds nothing"),
        ("## Knowledge\nApples can be heated.", '"Knowledge" gives no facts'),
    ],
)
def test_a_list_that_gives_nothing_is_named(spec, says):
    (warning,) = binding_notes(spec)[1]
    assert says in warning


def test_the_shipped_specs_raise_no_warning():
    for path in (Path(__file__).parents[2] / "domains").glob("*/domain.pddl"):
        assert binding_notes(path.with_name("spec.md").read_text())[1] == [], path


def test_after_changes_a_difference_is_a_warning():
    domain = "(define (domain d) (:predicates (p)) (:action walk :effect (p)))"
    for ending, severity in (("", "error"), ("\n## Changes\n- Drop `(light ?p)`.", "warning")):
        report = check_domain(domain, spec=f"# Porch\n## Actions\n{BULLETS}{ending}", portability=False)
        assert {(one.severity, one.code) for one in report.findings} == {
            (severity, "wrong-signature"),
            (severity, "missing-action"),
        }


def test_knowledge_gives_the_right_facts_or_names_the_entry(shared_data):
    knowledge, (warning,) = read_knowledge((shared_data / "faults/specs/knowledge.md").read_text())
    true = dict.fromkeys(["heatable apple", "heatable egg", "washable plate", "portable plate"], True)
    assert knowledge.facts == {**true, "heatable lettuce": False}
    assert warning.startswith('line 6: the knowledge "coolable: coffee mug" is left out')


@pytest.mark.parametrize(
    "listed",
    [
        "- `heatable`: apple,\n  egg\n- `not heatable`: ice",
        "Facts about food.\n\n1. heatable \u2013 Apple & egg, except ice.",
        "\u2022 \u201cheatable\u201d: \u201capple\u201d; \u201cegg\u201d (never ice)",
        "| Fact | Kinds |\n|-|-|\n| `heatable` | apple, egg |\n| not heatable | ice |",
        "- **heatable**\n  - apple\n  - egg\n- **not heatable:** ice",
        "### heatable\napple, egg\n### Cold things\n- `not heatable`: ice",
        "```\nheatable: apple, egg\nnot heatable: ice\n```",
        "heatable: apple, egg\nnot heatable: ice",
    ],
)
def test_ways_to_write_knowledge(listed):
    knowledge, warnings = read_knowledge(
        f"## 5. Background knowledge\n{listed}\n## Changes\n- `heatable`: pan"
    )
    assert knowledge.facts == {"heatable apple": True, "heatable egg": True, "heatable ice": False}
    assert warnings == []


@pytest.mark.parametrize(
    "entry",
    [
        "`heatable`: apple, egg, etc.",
        "`heatable`: apple (if ripe)",
        "`heatable`: everything except ice",
        "`heatable`: apple, but not apple",
        "`heatable`:",
        "`found-in`: apple",
        "Apples can be heated.",
    ],
)
def test_unclear_knowledge_is_left_out_and_named(entry):
    knowledge, (warning,) = read_knowledge(f"## Knowledge\n- {entry}")
    assert not knowledge.facts
    assert not knowledge.priors
    assert entry.replace("`", "") in warning
