"""Measures `generate` and `revise` with a model, on worlds whose reference the model never sees.

    python benchmarks/trades ARM --out DIR [--cases tuning] [--tester-url URL]

one-shot   the domain from one plain prompt
team       the domain from `generate`
faulty     `generate`, with the case's faulty domain as the first draft
revise     the case's revision
tests      only the tester speaks, on the worlds in domains/; then see `seeded_faults --tests DIR`

The model is the one that OPENAI_BASE_URL names. The same command resumes.
"""

import argparse
import json
import re
import shutil
from pathlib import Path

from casting import cast
from grading import grade

import worldgen
from worldgen.checks.pddl.suite import load_suite
from worldgen.generate.developer import draft_in
from worldgen.llm import Client, Prompts
from worldgen.runs.events import Message

HERE = Path(__file__).parent


def one_shot(case: Path, out: Path) -> dict[str, object]:
    prompt = Prompts("worldgen.bench.text2world").render(
        "one_shot", description=(case / "spec.md").read_text()
    )
    call = Client(worldgen.ModelSettings.given(None)).ask("developer", [Message(role="user", content=prompt)])
    out.mkdir(exist_ok=True)
    (out / "domain.pddl").write_text(draft_in(call.reply, "pddl") or "")
    return {**grade(case, case / "domain.pddl", out / "domain.pddl"), "tokens": call.tokens}


def team(case: Path, out: Path) -> dict[str, object]:
    result = worldgen.generate_world(case / "spec.md", out)
    return {**grade(case, case / "domain.pddl", out / "domain.pddl"), **_spent(result)}


def revise(case: Path, out: Path) -> dict[str, object]:
    wanted = case / "revision"
    if not out.exists():
        shutil.copytree(case, out, ignore=shutil.ignore_patterns("revision", "fault*"))
    if (wanted / "request.txt").exists():
        result = worldgen.revise_world(out, request=(wanted / "request.txt").read_text())
    else:
        result = worldgen.revise_world(out, spec=wanted / "spec.md")
    text, named = (out / "domain.pddl").read_text(), result.verdict.contradicted
    kept = load_suite(out).tests
    return {
        **grade(case, wanted / "domain.pddl", out / "domain.pddl"),
        **_spent(result),
        "lines changed": len(re.findall(r"^[+-](?![+-]{2} )", result.diff, re.M)),
        "comments lost": sum(
            one not in text for one in re.findall(";.*", (case / "domain.pddl").read_text())
        ),
        "tests lost": sum(test not in kept and test.name not in named for test in load_suite(case).tests),
        "named the right tests": sorted(named)
        == sorted((wanted / "contradicted.txt").read_text().splitlines()),
    }


def tests(case: Path, out: Path) -> dict[str, object]:
    result = worldgen.generate_world(case / "spec.md", out)
    return {
        **_spent(result),
        "tests": len(result.verdict.outcomes),
        "wrong tests": len(result.verdict.withdrawn),
    }


def _spent(result: worldgen.Generation) -> dict[str, object]:
    return {"verdict": result.verdict.rating, "drafts": result.drafts, "tokens": result.tokens}


ARMS = {"one-shot": one_shot, "team": team, "faulty": team, "revise": revise, "tests": tests}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("arm", choices=ARMS)
parser.add_argument("--out", type=Path, required=True)
parser.add_argument("--cases", type=Path, help="a folder of worlds (default: cases/, or domains/ for tests)")
parser.add_argument("--tester-url", help="another server for the tester and the judge")
args = parser.parse_args()

folder = args.cases or (HERE.parents[1] / "domains" if args.arm == "tests" else HERE / "cases")
needed = {"revise": "revision", "tests": "tests.json"}.get(args.arm, "domain.pddl")
args.out.mkdir(parents=True, exist_ok=True)
for case in sorted(path.parent for path in folder.glob(f"*/{needed}")):
    if not (saved := args.out / f"{case.name}.json").exists():
        supplied = {"faulty": case / "faulty.pddl", "tests": case / "domain.pddl"}.get(args.arm)
        with cast(args.tester_url, supplied, is_right=args.arm == "tests"):
            saved.write_text(json.dumps(ARMS[args.arm](case, args.out / case.name)))
    print(case.name, saved.read_text(), flush=True)
