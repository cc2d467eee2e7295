"""Learns amlgym's domains beside its OLAM, by acting, and beside its SAM, from steps that worked.

    python benchmarks/learning/beside_peers.py --peers AMLGYM_PYTHON --out DIR

By acting, both learn in the first learning problem, and amlgym's syntactic metric scores them. OLAM never
starts the problem again; our episodes are counted. From successes, both learn from all the learning
trajectories, and worldgen's planner then tries the solving problems with each. The peers' results are kept
in DIR, and are not worked out again.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tasks import Task, verdict

import worldgen
from worldgen_planner import Domain, read_domain, read_problem, write_domain
from worldgen_planner.model import Action

_RUNNER = Path(__file__).resolve().with_name("run_amlgym.py")


class Peers:
    """Calls amlgym in its own Python."""

    def __init__(self, python: str, out: Path) -> None:
        self._python, self._out = python, out.resolve()
        self.data = Path(self.call("folder"))

    def call(self, *args: object) -> Any:
        command = [self._python, "-Wignore", _RUNNER, *map(str, args)]
        with tempfile.TemporaryDirectory() as scratch:
            output = subprocess.run(
                command, cwd=scratch, stdout=subprocess.PIPE, text=True, check=True
            ).stdout
        return json.loads(output.splitlines()[-1])

    def learn(self, learner: str, name: str, *args: object) -> tuple[Path, Any]:
        """Returns the domain file that the peer has learned, and its account of the run."""
        learned = self._out / learner / f"{name}.pddl"
        account = learned.with_suffix(".json")
        if not account.exists():
            learned.parent.mkdir(parents=True, exist_ok=True)
            account.write_text(json.dumps(self.call(learner, name, learned, *args)))
        return learned, json.loads(account.read_text())

    def tasks(self, name: str, kind: str) -> list[Task]:
        problems = _numbered(self.data / "problems" / kind / name)
        return [Task(self.data / "domains" / f"{name}.pddl", problem) for problem in problems]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers", required=True, metavar="PYTHON", help="a Python that has amlgym")
    parser.add_argument("--out", type=Path, required=True, help="the folder that keeps the peers' results")
    parser.add_argument("--olam-seconds", type=int, default=120, help="of CPU time, for each domain")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--part", choices=["acting", "successes"], help="by default, both")
    parser.add_argument("--only", nargs="*", help="these domains")
    args = parser.parse_args()
    peers = Peers(args.peers, args.out)
    names = args.only or sorted(path.name for path in (peers.data / "problems" / "learning").glob("[a-z]*"))
    with tempfile.TemporaryDirectory() as scratch:
        if args.part != "successes":
            _by_acting(peers, names, Path(scratch, "acting"), args)
        if args.part != "acting":
            _from_successes(peers, names, Path(scratch, "successes"))


def _by_acting(peers: Peers, names: list[str], folder: Path, args: argparse.Namespace) -> None:
    print("by acting    ours: precision recall actions episodes    OLAM: precision recall actions")
    rows = []
    for name in names:
        task = peers.tasks(name, "learning")[0]
        ours = worldgen.align_pddl(
            task.domain, [task.problem], folder / name, from_scratch=True, seed=args.seed
        )
        theirs, olam = peers.learn("olam", name, args.olam_seconds)
        our_score, their_score = peers.call("score", name, ours.world / "domain.pddl", name, theirs)
        rows.append([*our_score, ours.steps, ours.episodes, *their_score, olam["actions"]])
        notes = [] if olam["finished"] else ["OLAM's time ran out"]
        if any(our < their for our, their in zip(our_score, their_score, strict=True)):
            notes.append("ours is lower")
        print(_acting_line(name, rows[-1]), "; ".join(notes), flush=True)
    print(_acting_line("mean", [sum(column) / len(rows) for column in zip(*rows, strict=True)]))


def _acting_line(label: str, row: list[float]) -> str:
    return "{:12} {:15.3f} {:6.3f} {:7.0f} {:8.0f} {:18.3f} {:6.3f} {:7.0f} ".format(label, *row)


def _from_successes(peers: Peers, names: list[str], folder: Path) -> None:
    totals: dict[str, Counter[str]] = {"ours": Counter(), "SAM": Counter()}
    folder.mkdir()
    for name in names:
        learning = peers.tasks(name, "learning")
        truth = read_domain(learning[0].domain).value
        blank = {one.name: Action(one.name, one.parameters) for one in truth.actions.values()}
        domain, traces = folder / f"{name}.pddl", folder / f"{name}.jsonl"
        domain.write_text(write_domain(truth._replace(actions=blank)))
        with traces.open("w") as lines:
            for task, file in zip(
                learning, _numbered(peers.data / "trajectories/learning" / name), strict=True
            ):
                if not task.problem.stat().st_size:  # as seven of visitall's are, so the types are unknown
                    continue
                lines.writelines(json.dumps(record) + "\n" for record in _records(truth, task, file))
        learned = {
            "ours": worldgen.align_domain(domain, traces, folder / name).world / "domain.pddl",
            "SAM": peers.learn("sam", name)[0],
        }
        print(f"{name:12}", end="")
        for label, file in learned.items():
            counts = Counter(verdict(read_domain(file).value, task) for task in peers.tasks(name, "solving"))
            totals[label].update(counts)
            print(f"  {label}: {dict(counts)}", end="")
        print(flush=True)
    for label, counts in totals.items():
        print(f"from successes, {label}: {counts['invalid']} invalid plans; {dict(counts)}")


def _records(truth: Domain, task: Task, trajectory: Path) -> Iterator[dict[str, object]]:
    """Yields the transitions of a trajectory, in which states and actions take turns."""
    objects = {name: types[0] for name, types in read_problem(task.problem, truth).value.objects.items()}
    entries = re.split(r"\(:(?:state|action)", trajectory.read_text())[1:]
    atoms = [re.findall(r"\([^()]+\)", entry) for entry in entries]
    for before, (action,), after in zip(atoms[::2], atoms[1::2], atoms[2::2], strict=False):
        yield {"objects": objects, "state": before, "action": action, "ok": True, "next_state": after}


def _numbered(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*"), key=lambda path: int(path.name.partition("_")[0]))


if __name__ == "__main__":
    main()
