"""The team's wiring.

researcher ──> developer ──> judge ──> execution ──> verdict
                   ^                    │  │  ^
                   └───── findings ─────┘  └──┴── tester
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from worldgen.errors import InputError
from worldgen.generate.developer import develop
from worldgen.generate.execution import execute
from worldgen.generate.job import Job
from worldgen.generate.judge import settle_disputes
from worldgen.generate.researcher import research
from worldgen.generate.state import TeamState, no_progress
from worldgen.generate.tester import TEST_ROUNDS, write_tests
from worldgen.generate.verdict import give_verdict

CHECKPOINTS = "checkpoints.sqlite"


def run_team(job: Job) -> None:
    """Works until the log holds a verdict, starting from the run's last checkpoint if it has one."""
    graph = StateGraph(TeamState)
    members = {
        "researcher": research,
        "developer": develop,
        "judge": settle_disputes,
        "execution": execute,
        "tester": write_tests,
        "verdict": give_verdict,
    }
    for name, member in members.items():
        graph.add_node(name, partial(_take_turn, member, job))

    graph.add_edge(START, "researcher")
    graph.add_edge("researcher", "developer")
    graph.add_edge("developer", "judge")
    graph.add_edge("judge", "execution")
    graph.add_conditional_edges(
        "execution", lambda state: state["next_turn"], ["developer", "tester", "verdict"]
    )
    graph.add_edge("tester", "execution")
    graph.add_edge("verdict", END)

    longest = 3 * job.rounds + 2 * TEST_ROUNDS + 5
    config = RunnableConfig(configurable={"thread_id": "team"}, recursion_limit=longest)
    # Left alone, LangGraph sends every step to LangSmith if the environment has tracing switched on.
    with _checkpoints(job.run.folder) as checkpoints, tracing_context(enabled=False):
        start = None if checkpoints.get_tuple(config) else no_progress(job.change.tests if job.change else {})
        graph.compile(checkpointer=checkpoints).invoke(start, config, durability="sync")
    (job.run.folder / CHECKPOINTS).unlink()  # the log is the record


def _take_turn(member: Callable[[Job, TeamState], TeamState], job: Job, state: TeamState) -> TeamState:
    """A checkpoint of an earlier release lacks some keys."""
    return member(job, no_progress({}) | state)


@contextmanager
def _checkpoints(folder: Path) -> Iterator[SqliteSaver]:
    path = folder / CHECKPOINTS
    try:
        with closing(sqlite3.connect(path, timeout=0, check_same_thread=False)) as connection:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")  # keeps a second process out of the run
            yield SqliteSaver(connection, serde=JsonPlusSerializer(allowed_msgpack_modules=None))
    except sqlite3.DatabaseError as error:
        busy = error.sqlite_errorname == "SQLITE_BUSY"
        raise InputError(f"{path}: {'another process is working on this run' if busy else error}.") from None
