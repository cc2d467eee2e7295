"""Reads the text of a PDDL game into facts."""

from dataclasses import replace

from worldgen.envs.adapter import Aim, Scene, Vocabulary
from worldgen.envs.pddl.game import ATOM, ENTRY, LOOK, LOST, REFUSAL, atoms_in, values_in
from worldgen_planner import Domain, Step, parse_problem
from worldgen_planner.model import EQUALS


class PddlAdapter:
    def __init__(self, names: Domain, *, is_numeric: bool = False) -> None:
        """`names` holds no rules. Unless the task is numeric, its functions are only costs."""
        self.vocabulary = Vocabulary(
            names if is_numeric else names._replace(functions={}), shortest_plans=False
        )
        self._names = names
        commands = " ".join(
            f"({' '.join([name, *(item.name for item in action.parameters)])})"
            for name, action in names.actions.items()
        )
        self.instructions = (
            f"Reach the goal of a PDDL problem, one action at a time. The commands are: {commands} {LOOK}\n"
            f'"{REFUSAL}" means that the command was refused.'
        )
        self._scene = Scene({}, frozenset(), ())

    def observe(self, observation: str, command: str | None) -> Scene:
        if command is None:
            names = self._names
            problem = parse_problem(observation, names).value
            self._scene = Scene(
                objects={**names.constants, **problem.objects},
                facts=frozenset(atom for atom in problem.init if atom.name != EQUALS),
                aims=(Aim(problem.goal, metric=problem.metric),),
                values={**problem.values, **values_in(" ".join(map(str, problem.init)))},
            )
        elif observation == REFUSAL:
            return replace(self._scene, outcome="refused")
        else:
            gained, _, lost = ENTRY.sub("", observation).partition(LOST)
            facts = self._scene.facts.difference(atoms_in(lost)).union(atoms_in(gained))
            self._scene = replace(
                self._scene, facts=facts, values={**self._scene.values, **values_in(observation)}
            )
        return self._scene

    def command_for(self, step: Step) -> str:
        return str(step)

    def step_for(self, command: str) -> Step | None:
        return atoms_in(command)[0] if ATOM.fullmatch(command.strip()) else None

    def commands_in(self, text: str) -> list[str]:
        steps = [str(atom) for atom in atoms_in(text) if atom.name in self.vocabulary.declarations.actions]
        return steps or [LOOK] * (text.strip() == LOOK)

    def look_at(self, place: str) -> str:
        return LOOK
