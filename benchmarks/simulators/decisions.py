"""How near `play simulator` comes to the exact optimum, as a share of the way from random play.

    python benchmarks/simulators/decisions.py [NAME...] [--episodes N] [--inventory FOLDER]

Beside its simulator, each file in problems/ lists every draw with its chance, so that backward induction
gives the exact optimum. The planner sees only the simulator. These are ours, so they may run in this process.
"""

import argparse
import runpy
import tempfile
from pathlib import Path
from statistics import fmean

from worldgen import PlaySettings
from worldgen.api.simulators import control
from worldgen.envs.simulator.controller import BUDGET

PROBLEMS = Path(__file__).with_name("problems")
INVENTORY = 224.6  # its optimum, from the README beside it


def optimum(path):
    problem = runpy.run_path(str(path))
    if "optimum" in problem:  # in closed form
        return problem["optimum"]()
    environment, values, rows = problem["Environment"], {}, {}
    discount = getattr(environment, "discount", 1)

    def outcomes(state):
        if (key := repr(state)) not in rows:
            rows[key] = [
                [
                    (chance, *problem["move"](state, action, draw))
                    for chance, draw in problem["draws"](state, action)
                ]
                for action in problem["actions"](state)
            ]
        return rows[key]

    def value(state, left):
        if left and (key := (str(state), left)) not in values:
            values[key] = max(
                sum(
                    p * (reward + (0 if done else discount * value(after, left - 1)))
                    for p, after, reward, done in row
                )
                for row in outcomes(state)
            )
        return values[key] if left else 0

    return fmean(value(start, getattr(environment, "horizon", 200)) for start in problem["STARTS"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=sorted(path.stem for path in PROBLEMS.glob("*.py")))
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1000, help="the planner was tuned on lower ones")
    parser.add_argument("--inventory", type=Path, help="the folder of the spare-parts inventory")
    args = parser.parse_args()
    for path in [args.inventory] if args.inventory else [PROBLEMS / f"{name}.py" for name in args.names]:
        best = INVENTORY if args.inventory else optimum(path)
        with tempfile.TemporaryDirectory() as folder:
            settings = PlaySettings(world=path, limit=args.episodes, seed=args.seed, out=folder)
            result, _ = control(None, settings, None, BUDGET)
        gained, way = result.mean_return - result.random_return, best - result.random_return
        print(
            f"{path.stem}: {result.mean_return:.1f} ± {result.margin:.1f}, "
            f"random {result.random_return:.1f}, optimum {best:.1f}: "
            f"{gained / way:.1%} ± {result.margin / way:.1%}\n  {result.method}: {result.why}",
            flush=True,
        )


if __name__ == "__main__":
    main()
