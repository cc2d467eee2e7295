"""Fits simulators to environments whose constants have been changed, with no language model.

    python benchmarks/simulators/fitting --seeds 1 2 3 4 5 --played 2 --episodes 3

The simulators beside this file have the right form, and Gymnasium's usual constants as first guesses. Each
seed draws other true constants, and records 500 transitions of random play in Gymnasium's own code. Noise
of 1% is normal, and either 1% of each field's deviation or 1% of each value. Seed 0 was used for tuning.
"""

import argparse
import json
import re
import time
from pathlib import Path
from statistics import fmean, median

from problems import NOISES, PROBLEMS, changed_environment, recorded, with_noise
from returns import normalised_returns

from worldgen.fitting import fit_parameters
from worldgen.sandboxing import start_sandbox
from worldgen.world.transitions import split_transitions

HERE = Path(__file__).parent
PLAYED_NOISES = NOISES[:2]  # the second is the harder kind of noise, and playing is slow


def trials(box, name, seed, episodes):
    """Returns a row for each variant and each kind of noise."""
    problem = PROBLEMS[name]
    env, truth = changed_environment(name, seed)
    exact, rows, sources = recorded(env, seed), [], {}
    for given in (None, problem.settling):
        source = (HERE / problem.file).read_text()
        if given:
            source = re.sub(rf"^{given} = .*", f"{given} = {truth[given]!r}", source, flags=re.M)
        for noise in NOISES:
            began = time.monotonic()
            fitted, fit = fit_parameters(box, source, *split_transitions(with_noise(exact, noise, seed)))
            values = {**truth, **{item.name: item.value for item in fit.parameters}}
            true, found = problem.combinations(**truth), problem.combinations(**values)
            if not given and noise in PLAYED_NOISES:
                sources[len(rows)] = fitted
            rows.append(
                {
                    "case": f"{name}{f', {given} given' if given else ''}, {noise}",
                    "seed": seed,
                    "seconds": time.monotonic() - began,
                    "errors": {item.name: abs(item.value / truth[item.name] - 1) for item in fit.parameters},
                    "combinations": {key: abs(found[key] / true[key] - 1) for key in true},
                    "unsettled": [item.name for item in fit.parameters if item.unsettled],
                    "covered": [
                        item.interval[0] <= truth[item.name] <= item.interval[1] for item in fit.parameters
                    ],
                }
            )
    if episodes:
        twin, usual = changed_environment(name, seed)[0], (HERE / problem.file).read_text()
        unfitted, *returns = normalised_returns(env, twin, box, [usual, *sources.values()], episodes, seed)
        for index, gained in zip(sources, returns, strict=True):
            rows[index] |= {"return": gained, "unfitted": unfitted}
    return rows


def summary(rows):
    target = 0.01 if rows[0]["case"].endswith("exact") else 0.05
    errors = [(error, name in row["unsettled"]) for row in rows for name, error in row["errors"].items()]
    combined = [error for row in rows for error in row["combinations"].values()]
    returns = [row for row in rows if row.get("return") is not None]
    cells = [
        rows[0]["case"],
        f"{sum(error <= target for error, _ in errors)} of {len(errors)}",
        sum(is_named for _, is_named in errors),
        sum(error > target and not is_named for error, is_named in errors),
        f"{max((error for error, is_named in errors if not is_named), default=0):.3%}",
        f"{max(combined):.3%}" if combined else "",
        f"{fmean(inside for row in rows for inside in row['covered']):.0%}" if target > 0.01 else "",
        f"{fmean(row['return'] for row in returns):.2f} ({fmean(row['unfitted'] for row in returns):.2f})"
        if returns
        else "",
        f"{median(row['seconds'] for row in rows):.0f}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--envs", nargs="+", choices=PROBLEMS, default=list(PROBLEMS))
    parser.add_argument("--episodes", type=int, default=3, help="for each normalised return")
    parser.add_argument("--played", type=int, default=2, help="the number of seeds that get a return")
    parser.add_argument("--rows", action="store_true", help="also print each fit, as JSON")
    args = parser.parse_args()
    print(
        "| Case | Within the target | Named as unsettled | Outside it, not named | Worst not named "
        "| Worst combination | Intervals that hold the truth | Normalised return (unfitted) | Seconds |"
    )
    with start_sandbox() as box:
        for name in args.envs:
            rows = []
            for at, seed in enumerate(args.seeds):
                rows += trials(box, name, seed, args.episodes * (at < args.played))
            for row in rows if args.rows else ():
                print(json.dumps(row))
            for case in dict.fromkeys(row["case"] for row in rows):
                print(summary([row for row in rows if row["case"] == case]), flush=True)


main()
