"""The same searches in a reference simulator, run directly and through each sandbox.

    python benchmarks/simulators/sandbox_speed.py local docker

A sandbox is charged for the CPU time of its worker, its supervisor and this process. Docker's daemon,
which relays the calls, is charged nowhere, so the ratio of wall times stands beside it.
"""

import argparse
import statistics
import sys
import time

from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import control_task
from worldgen.envs.simulator.controller import BUDGET, prepare_call
from worldgen.guest import planning
from worldgen.guest.values import plain
from worldgen.sandboxing import ask_guest, load_program, start_sandbox
from worldgen.world.folder import shipped_world

WORLDS = {  # with the number of searches that take a few tenths of a second
    "cart_pole": ("CartPole", 5),
    "pendulum": ("Pendulum", 10),
}
CLOCK = "import time\ndef read(): return time.process_time() + time.clock_gettime(~1 << 3 | 2)  # process 1"


def timed(act, states, other_clock=float):
    before, started = other_clock() + time.process_time(), time.perf_counter()
    actions = [act(state) for state in states]
    wall = time.perf_counter() - started
    return actions, time.process_time() + other_clock() - before, wall


def compare(box, world, task, states, rounds):
    load_program(box, {"simulator.py": world.source("simulator"), "clock.py": CLOCK})
    sys.modules.pop("simulator", None)
    sys.path.insert(0, str(world.folder))  # these simulators are ours, so they may run in this process
    ratios = []
    planning.prepare(*prepare_call(task)[2:])
    ask_guest(box, *prepare_call(task), seconds=600)
    for _ in range(rounds):  # in turns, so that both see the same load
        direct, *direct_times = timed(lambda state: planning.act(state, None), states)
        boxed, *boxed_times = timed(
            lambda state: ask_guest(box, object, "planning:act", state, None),
            states,
            lambda: box.call("clock:read"),
        )
        assert direct == boxed, "the two searches chose differently"
        ratios.append([ours / theirs for ours, theirs in zip(direct_times, boxed_times, strict=True)])
    return [statistics.median(column) for column in zip(*ratios, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backends", nargs="+", choices=["local", "docker"])
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    tasks = {}
    for name, (identifier, searches) in WORLDS.items():
        env = real.make(identifier)
        states = [plain(env.reset(seed=seed)[0]) for seed in range(searches)]
        tasks[name] = control_task(env, real.step_limit(env), BUDGET), states
    print(f"{'speed, direct = 100%':<24}{'CPU':>6}{'wall':>6}")
    for backend in args.backends:
        with start_sandbox(backend) as box:
            for name, (task, states) in tasks.items():
                cpu, wall = compare(box, shipped_world(name), task, states, args.rounds)
                print(f"{f'{backend} {name}':<24}{cpu:>6.0%}{wall:>6.0%}", flush=True)


if __name__ == "__main__":
    main()
