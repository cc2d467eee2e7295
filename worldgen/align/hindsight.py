"""Protects a right world from an adapter that leaves something unsaid.

An adapter should list what a step only showed as `revealed`, and what it cannot see now as `unseen`. Where
one is found not to, the atoms in doubt are taken to be unknown, and so are no evidence against a rule.
"""

import logging
from collections.abc import Iterable

from worldgen.align.cases import Table
from worldgen.align.learner import Learner
from worldgen.align.repair import effect_errors
from worldgen.envs.adapter import Scene
from worldgen_planner import Atom

_logger = logging.getLogger(__name__)


class Hindsight:
    def __init__(self, learner: Learner) -> None:
        self._awaited: dict[Atom, bool] = {}  # changes that the given world predicted and no scene has shown
        self._learner = learner
        self._late: set[str] = set()  # the predicates whose changes are reported only once they are seen
        self._marks_revealed = False

    def begin_episode(self) -> None:
        self._awaited = {}

    def stale(self) -> set[Atom]:
        """Returns the atoms that have probably changed, though the scene does not say so yet."""
        return {atom for atom in self._awaited if atom.name in self._late}

    def note_scene(self, before: Scene, after: Scene) -> None:
        """A predicted change that turns up later shows that it did happen, and so may its like have."""
        self._marks_revealed |= bool(before.revealed or after.revealed)
        for atom in sorted(self._awaited.keys() & (before.facts ^ after.facts)):
            is_late = self._awaited.pop(atom) == (atom in after.facts) and atom in after.revealed
            if is_late and atom.name not in self._late:
                _logger.warning(
                    "%s showed only after the step that changed it; until then, list it in `unseen`", atom
                )
                self._late.add(atom.name)
                for name, table in self._learner.tables.items():
                    if self._excuse(table, range(len(table.cases))):
                        self._learner.fit(name)

    def note_success(self, table: Table, before: Scene, after: Scene) -> None:
        """Looks at the table's latest case, in which the step worked."""
        index = len(table.cases) - 1
        wrong = effect_errors(table, table.action, 1 << index).get(index, frozenset())
        changed = before.facts ^ after.facts
        self._awaited |= {atom: atom not in after.facts for atom in wrong - changed}
        self._excuse(table, [index])
        explored = set(before.unexplored) - set(after.unexplored)
        has_discovered = explored or len(after.objects) > len(before.objects)
        if has_discovered and table.action.effects and not self._marks_revealed:
            table.forget(index, wrong & changed)

    def _excuse(self, table: Table, among: Iterable[int]) -> bool:
        """Forgets unreported changes of late predicates in these cases. Returns whether there were any."""
        if not self._late:
            return False
        has_any = False
        for index, wrong in effect_errors(table, table.action, sum(1 << index for index in among)).items():
            case = table.cases[index]
            unreported = wrong - (case.state ^ (case.after or case.state))
            if late := frozenset(atom for atom in unreported if atom.name in self._late):
                table.forget(index, late)
                has_any = True
        return has_any
