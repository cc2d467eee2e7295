"""The share of a search's CPU time that the simulator's own code takes, for each method.

    python benchmarks/simulators/search_profile.py

A profiler would slow the many small calls most. So a timer samples the stack, and a sample counts for the
simulator if its file is on it. These simulators are ours, so they may run in this process.
"""

import signal
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from worldgen.envs.simulator.controller import BUDGET
from worldgen.guest import planning
from worldgen.guest.values import plain

HERE, ROOT = Path(__file__).parent, Path(__file__).parents[2]
SIMULATORS = [
    ROOT / "tests/data/faults/inventory/simulator.py",
    HERE / "problems/pricing.py",
    ROOT / "domains/cart_pole/simulator.py",
    HERE / "fitting/acrobot.py",
    ROOT / "domains/pendulum/simulator.py",
]
DECISIONS = 25


@contextmanager
def sampled(samples):
    def sample(_, frame):
        while frame and not frame.f_code.co_filename.endswith("/world/simulator.py"):
            frame = frame.f_back
        samples.append(frame is not None)

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)


def profile(path, folder):
    (folder / "simulator.py").write_text(path.read_text())
    sys.modules.pop("simulator", None)
    import simulator

    environment, samples, started = simulator.Environment(), [], time.process_time()
    with sampled(samples):
        method, *_ = planning.prepare(None, [], getattr(environment, "horizon", 200), 1.0, BUDGET)
        state = environment.reset(seed=0)
        for _ in range(DECISIONS):
            state, _, done = environment.step(planning.act(plain(state), None))
            state = environment.reset(seed=1) if done else state
    step = 1e6 * (time.process_time() - started) / planning._decider.problem.model.steps
    share = sum(samples) / len(samples)
    name = path.parent.name if path.stem == "simulator" else path.stem
    print(f"{name:<12}{method:<40}{share:>6.0%} of {step:.1f} µs a step", flush=True)


def main():
    sys.dont_write_bytecode = True  # each simulator has the same name
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary, "world")).mkdir()
        sys.path.insert(0, str(folder))
        for path in SIMULATORS:
            profile(path, folder)


if __name__ == "__main__":
    main()
