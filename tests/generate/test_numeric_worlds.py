"""The team on a world with numbers. The replies are the shipped fleet, and faults put into it."""

import json
from pathlib import Path

import worldgen
from scripted_server import ScriptedServer
from scripted_team import TeamServer, edit, pddl
from worldgen.generate.kinds.pddl import PddlKind

FLEET = Path(__file__).parents[2] / "domains" / "fleet"
DOMAIN = (FLEET / "domain.pddl").read_text()
RESERVE = "(/ (length ?from ?to) 5)) 10))"
NO_RESERVE = "(/ (length ?from ?to) 5)) 0))"


def test_a_forgotten_reserve_is_found_at_its_threshold_and_repaired(out):
    tests = f"```json\n{(FLEET / 'tests.json').read_text()}```"
    developer = [pddl(DOMAIN.replace(RESERVE, NO_RESERVE)), edit(NO_RESERVE, RESERVE)]
    with TeamServer(developer=developer, tester=[tests, json.dumps({"units": []})]) as server:
        result = worldgen.generate_world(FLEET / "spec.md", out, model=server.settings())
    assert (result.passed, result.verdict.draft) == (True, 2)
    assert set(result.verdict.outcomes.values()) == {"passed"}
    assert (out / "domain.pddl").read_text() == DOMAIN
    assert "should be refused with (= (battery r) 14.599999)" in server.prompts("developer")[1]
    assert "(battery ?r - robot) - number" in server.prompts("tester")[0]
    assert "(/ (length" not in server.prompts("tester")[0]


def test_the_tester_is_not_shown_a_cost_that_the_domain_lacks():
    free = DOMAIN.replace("(increase (total-cost) (length ?from ?to))", "").replace(
        "(total-cost) - number", ""
    )
    assert "total-cost" in PddlKind("").interface(DOMAIN)
    assert "total-cost" not in PddlKind("").interface(free)


def test_a_problem_with_no_plan_goes_back_with_the_reason():
    right = (FLEET / "problems" / "recharge.pddl").read_text()
    replies = iter([pddl(right.replace("(battery r1) 21", "(battery r1) 12")), pddl(right)])
    with ScriptedServer(lambda request: next(replies)) as server:
        worldgen.problem_from_words(FLEET, "Take both totes to packing.", model=server.settings())
    repair = server.requests[1]["messages"][-1]["content"]
    assert "no plan exists" in repair
    assert "(battery r1)" in repair


def test_a_draft_without_the_specs_numbers_goes_back(shared_data, out):
    folder = shared_data / "faults" / "fleet"
    developer = [pddl((folder / "lookup-domain.pddl").read_text()), pddl(DOMAIN)]
    with TeamServer(developer=developer, tester=['{"units": []}'], other=['{"questions": []}']) as server:
        result = worldgen.generate_world(folder / "spec.md", out, model=server.settings())
    assert (result.passed, result.verdict.draft) == (True, 2)
    assert 'the spec says "less than 10 percent"' in server.prompts("developer")[1]


def test_the_developer_may_stand_by_a_draft_without_numbers():
    kind, draft = (
        PddlKind("Open for more than 30 years."),
        (FLEET.with_name("canal") / "domain.pddl").read_text(),
    )
    assert not kind.check(draft, {}).passed
    result = kind.check(f"; no numbers: its age is no rule\n{draft}", {})
    assert result.passed
    assert "missing-numbers" in {finding.code for finding in result.findings}
