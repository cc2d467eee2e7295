"""Turns the steps of episodes into cases, and keeps the agent's rules fitted to them."""

from worldgen.agent.belief import Belief
from worldgen.agent.rules import Rules
from worldgen.align.cases import Case
from worldgen.align.changes import sole_cause
from worldgen.align.learner import Learner
from worldgen.align.prior_estimator import PriorEstimator
from worldgen.envs.adapter import Scene, Vocabulary
from worldgen.world import Knowledge
from worldgen_planner import Step, write_formula
from worldgen_planner.model import conjuncts


class Recorder:
    def __init__(self, rules: Rules, vocabulary: Vocabulary) -> None:
        self.learner = Learner(rules.domain, vocabulary, rules.knowledge.facts)
        self._first, self._vocabulary = rules.knowledge, vocabulary
        self._estimator = PriorEstimator(vocabulary)
        self._priors = rules.knowledge.priors
        self._game, self._steps = "", 0
        self._room = ""
        self.surprises = 0  # in the present episode
        self._belief: Belief | None = None
        self._pending: tuple[Scene, Step | None, Step | None] | None = None

    @property
    def rules(self) -> Rules:
        """Without the Python rules, which would keep the agent from putting them to the test."""
        knowledge = Knowledge.model_construct(
            facts=self.learner.facts, priors=self._priors, support=self._first.support
        )
        return Rules(self.learner.domain, knowledge)

    def begin(self, game: str) -> None:
        self._game, self._steps, self._belief, self.surprises = game, 0, None, 0

    def expect(self, belief: Belief, step: Step | None, meant: Step | None) -> None:
        """The next command reads as `step`. It may have been `meant` as one that differs in what it omits."""
        self._belief, self._pending = belief, (belief.scene, step, meant)
        self._room = self._room if self._steps else " ".join(sorted(belief.scene.unexplored))
        self._steps += 1

    def catch_up(self, belief: Belief) -> bool:
        """Learns from the answer to the last command. Returns whether the domain changed."""
        if self._pending is None:
            return False
        (before, step, meant), self._pending = self._pending, None
        learner, after = self.learner, belief.scene
        domain = learner.domain
        self._estimator.note(before, after)
        learner.see(self._estimator.facts(self._first.facts))
        if (
            after.outcome == "refused"
            and meant
            and meant != step
            and not belief.was_refused(meant, after.facts)
        ):
            belief.refuse(meant)
        tried = {"done": [step], "refused": [step, meant], "excused": []}[after.outcome]
        surprised = False
        for one in filter(None, dict.fromkeys(tried)):
            # Until an action has worked once, any condition at all would explain its refusals.
            is_first = after.outcome == "done" and not learner.tables[one.name].worked
            surprised |= (is_news := learner.add(self._case(before, one, belief)))
            if (is_news or is_first) and learner.tables[one.name].worked:
                learner.fit(one.name)
        self.surprises += surprised
        if learner.domain is not domain:
            belief.adopt(self.rules)
        belief.knowledge = self.rules.knowledge
        return learner.domain is not domain

    def end(self) -> None:
        if self._belief:
            self.catch_up(self._belief)
        self._estimator.leave_room()
        self._priors = self._estimator.priors(self._first.priors)

    def knowledge(self) -> Knowledge:
        """All that has been learned, after a last fit of every action to all its cases."""
        learner, support = self.learner, {}
        for name, table in learner.tables.items():
            if table.worked:
                learner.fit(name)
        for name, action in learner.domain.actions.items():
            for part in conjuncts(action.precondition):
                key, refusals = (
                    f"{name} {write_formula(part)}",
                    sole_cause(learner.tables[name], action, part),
                )
                support[key] = self._first.support.get(key, 0) + refusals.bit_count()
        return self._first.model_copy(
            update={"facts": learner.facts, "priors": self._priors, "support": support}
        )

    def _case(self, before: Scene, step: Step, belief: Belief) -> Case:
        """What the step brought into view is not among its effects."""
        after, kind_level = belief.scene, self._vocabulary.kind_level
        ok = after.outcome == "done"
        added = {
            atom
            for atom in after.facts - before.facts - before.unseen
            if atom.name not in kind_level and set(atom.args) <= set(step.args)
        }
        believed = belief.problem({*step.args} & before.objects.keys(), {}).init
        return Case(
            f"{self._game}, step {self._steps}",
            before.objects,
            before.facts,
            step,
            ok,
            (before.facts & after.facts) | added if ok else None,
            before.kinds,
            before.unseen,
            before.unsure,
            before.denied,
            frozenset(atom for atom in believed if atom.name in kind_level),
            belief.done[:-1] if ok else belief.done,
            self._room,
        )
