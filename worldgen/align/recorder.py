"""Turns the steps of training episodes into cases for the learner, and keeps the agent's rules up to date."""

from worldgen.agent.belief import Belief, about_kinds
from worldgen.agent.lookahead import Answer, Lookahead
from worldgen.agent.rules import Rules
from worldgen.align.cases import Case
from worldgen.align.changes import sole_cause
from worldgen.align.hindsight import Hindsight
from worldgen.align.learner import Learner
from worldgen.align.prior_estimator import PriorEstimator
from worldgen.envs.adapter import Scene, Vocabulary, amounts_of, observed_effects
from worldgen.world import Knowledge
from worldgen_planner import Atom, Step, write_formula
from worldgen_planner.arithmetic import Millionths
from worldgen_planner.model import Formula, conjuncts, literals, substitute
from worldgen_planner.numeric import terms_read


class Recorder:
    """Call `begin` before each episode, `catch_up` before each choice, and `end` after the last answer."""

    def __init__(self, rules: Rules, vocabulary: Vocabulary, *, by_kind: bool) -> None:
        """When learning `by_kind`, games with the same places are one site, whose quirks count once."""
        self._by_kind = by_kind
        self.learner = Learner(rules.domain, vocabulary, rules.knowledge.facts, has_experimenter=not by_kind)
        self.surprises = 0  # the steps of the present episode that the world mispredicted
        self.steps = 0  # of the present episode
        self._first, self._vocabulary = rules.knowledge, vocabulary
        self._estimator, self._hindsight = PriorEstimator(vocabulary), Hindsight(self.learner)
        self._priors = rules.knowledge.priors
        self._game = self._site = ""
        self._lookahead: Lookahead | None = None

    @property
    def rules(self) -> Rules:
        """The rules so far, without the Python ones, which would keep the agent from testing them."""
        knowledge = Knowledge.model_construct(
            facts=self.learner.facts, priors=self._priors, support=self._first.support
        )
        return Rules(self.learner.domain, knowledge)

    def begin(self, game: str) -> None:
        self._game, self.steps, self.surprises, self._lookahead = game, 0, 0, None
        self._hindsight.begin_episode()

    def catch_up(self, lookahead: Lookahead) -> bool:
        """Learns from the answer to the last command. Returns whether the domain changed."""
        learner, belief = self.learner, lookahead.belief
        if self._lookahead is None and self._by_kind:
            self._site = " ".join(sorted(belief.scene.unexplored))
        self._lookahead = lookahead
        answer, lookahead.answer = lookahead.answer, None
        if answer is None:
            return False
        self.steps += 1
        domain = learner.domain
        self._estimator.note(answer.before, answer.after)
        learner.see(self._estimator.facts(self._first.facts))
        self._hindsight.note_scene(answer.before, answer.after)
        surprises = []
        if answer.worked and self._is_well_formed(answer.worked, answer.before):
            self._infer_kinds(answer.worked, answer.after)
            surprises.append(self._learn(answer, answer.worked, belief))
        for step in answer.refused:
            if self._is_well_formed(step, answer.before) and not self._has_unseen_condition(step, answer):
                surprises.append(self._learn(answer, step, belief))
        self.surprises += any(surprises)
        if learner.domain is not domain:
            belief.adopt(self.rules)
        belief.knowledge = self.rules.knowledge
        return learner.domain is not domain

    def end(self) -> None:
        if self._lookahead:
            self.catch_up(self._lookahead)
        self._estimator.end_episode()
        self._priors = self._estimator.priors(self._first.priors)

    def fit_all(self) -> None:
        """Fits every action that has worked to all its cases, also those that came as no surprise."""
        for name, table in self.learner.tables.items():
            if table.worked:
                self.learner.fit(name)

    def knowledge(self) -> Knowledge:
        """Returns the facts and priors that have been learned, and the evidence for each condition."""
        learner, support = self.learner, {}
        for name, action in learner.domain.actions.items():
            for condition in conjuncts(action.precondition):
                key = f"{name} {write_formula(condition)}"
                refusals = sole_cause(learner.tables[name], action, condition).bit_count()
                support[key] = self._first.support.get(key, 0) + refusals
        learned = {"facts": learner.facts, "priors": self._priors, "support": support}
        return self._first.model_copy(update=learned)

    def _is_well_formed(self, step: Step, scene: Scene) -> bool:
        """A command can be read back as a step with a made-up argument, such as a room that is not there."""
        constants = self.learner.domain.constants
        return step.name in self.learner.tables and all(
            arg in scene.objects or arg in constants for arg in step.args
        )

    def _has_unseen_condition(self, step: Step, answer: Answer) -> bool:
        """A refusal is no evidence if the given rule needs something that the text has still not settled."""
        unseen = (answer.before.unseen & answer.after.unseen) | self._hindsight.stale()
        given = self._given_precondition(step)
        return any(atom in unseen for atom, _ in literals(given)) or not unseen.isdisjoint(terms_read(given))

    def _given_precondition(self, step: Step) -> Formula:
        action = self.learner.tables[step.name].action
        names = [parameter.name for parameter in action.parameters]
        return substitute(action.precondition, dict(zip(names, step.args, strict=True)))

    def _infer_kinds(self, worked: Step, scene: Scene) -> None:
        """A step that works proves the unknown facts about kinds that its given rule needs.

        If an earlier refusal was blamed on such a fact, it now needs another explanation.
        """
        learner = self.learner
        for atom in conjuncts(self._given_precondition(worked)):
            if not (isinstance(atom, Atom) and atom.name in self._vocabulary.kind_level):
                continue
            fact = about_kinds(atom, scene.kinds)
            if fact in self._first.facts or atom in scene.denied:
                continue
            was_blamed = learner.facts.get(fact) is False
            learner.see({fact: True})
            for name, table in learner.tables.items():
                if was_blamed and table.worked and learner.unexplained(name):
                    learner.fit(name)

    def _learn(self, answer: Answer, step: Step, belief: Belief) -> bool:
        """Adds the step's case, and repairs its action if need be. Returns whether it was a surprise."""
        table = self.learner.tables[step.name]
        is_first_success = step == answer.worked and not table.worked
        is_surprise = self.learner.add(self._case(answer, step, belief))
        needs_fit = is_surprise or is_first_success or self.learner.is_stale(step.name)
        if step == answer.worked:
            self._hindsight.note_success(table, answer.before, answer.after)
        # Until an action has worked once, any condition at all would explain its refusals.
        if needs_fit and table.worked:
            self.learner.fit(step.name)
        return is_surprise

    def _case(self, answer: Answer, step: Step, belief: Belief) -> Case:
        """What the step only showed was so before it, though the agent did not know."""
        after, kind_level = answer.after, self._vocabulary.kind_level
        # A refusal changes nothing, so the scene after it is the best account of the state before it.
        before = answer.before if after.outcome == "done" else after
        ok = step == answer.worked
        objects = {**self._vocabulary.declarations.constants, **before.objects}
        revealed = frozenset(
            atom
            for atom in after.revealed & (before.facts ^ after.facts)
            if atom.name not in kind_level and objects.keys() >= set(atom.args)
        )
        believed = belief.problem({*step.args} & objects.keys(), {}).init
        assumed = frozenset(atom for atom in believed if atom.name in kind_level)
        # A fact that the step brought to light, and that had not been in doubt, was true all along.
        assumed |= (revealed - before.unseen) & after.facts
        state, unknown = before.facts - revealed, before.unseen | after.unseen | revealed
        unknown -= {term for term in unknown if term.name not in self.learner.domain.predicates}  # numbers
        hidden = {
            term for term in before.unseen | after.revealed if term.name in self.learner.domain.functions
        }
        shown = (
            after.revealed
            | before.unseen
            | {term for term in after.values if not objects.keys() >= set(term.args)}
        )
        return Case(
            source=f"{self._game}, step {self.steps}",
            objects=objects,
            state=state,
            step=step,
            ok=ok,
            after=state ^ observed_effects(before, after, self._vocabulary) if ok else None,
            kinds=before.kinds,
            unknown=unknown,
            unsure=before.unsure,
            denied=before.denied,
            assumed=assumed,
            history=belief.worked[:-1] if answer.worked else belief.worked,
            site=self._site,
            amounts=self._amounts(before, after.revealed if ok else frozenset()),
            amounts_after=self._amounts(after, shown) if ok else {},
            has_all_amounts=False,
            hidden_amounts=frozenset(hidden),
        )

    def _amounts(self, scene: Scene, without: frozenset[Atom]) -> dict[Atom, Millionths]:
        """Returns the numbers that the scene settles, and that a rule could name."""
        declared = self._vocabulary.declarations.functions.keys() & self.learner.domain.functions.keys()
        amounts = amounts_of(scene) if declared else {}
        return {
            term: amount
            for term, amount in amounts.items()
            if term.name in declared and term not in scene.unseen and term not in without
        }
