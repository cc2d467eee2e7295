"""What the trials have changed in a world, line by line, with the evidence for each line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from worldgen.align.changes import Alignment, Change, Unexplained
from worldgen.align.embodied.effects import tally
from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.embodied.trials import Trial, cite, holds
from worldgen.envs.rulebook import effects_of
from worldgen_planner import write_formula
from worldgen_planner.model import FALSE, Comparison, Formula, conjuncts
from worldgen_planner.writer import write_effect


def summary(learner: EmbodiedLearner, world: Path) -> Alignment:
    tried = learner.trials.items()
    return Alignment(
        world=world,
        transitions=sum(len(trials) for _, trials in tried),
        changes=[
            change for name, _ in tried for change in (*_conditions(learner, name), *_effects(learner, name))
        ],
        unexplained=[
            Unexplained(source=trial.source, step=f"({name})", reason=reason)
            for name, trials in tried
            for trial in trials
            if learner.rules.domain.actions[name].effects and (reason := learner.misfit(trial.attempt))
        ],
        unexercised=[name for name, trials in tried if not any(trial.attempt.worked for trial in trials)],
    )


def _conditions(learner: EmbodiedLearner, name: str) -> Iterator[Change]:
    domain, trials = learner.first.domain, learner.trials[name]
    old, new = (
        conjuncts(rules.domain.actions[name].precondition) for rules in (learner.first, learner.rules)
    )
    successes = [trial for trial in trials if trial.attempt.worked]

    def change(sign: Literal["+", "-"], part: Formula, what: str, telling: list[Trial]) -> Change:
        return Change(
            sign=sign,
            action=name,
            section="precondition",
            text=write_formula(part),
            evidence=cite(what, telling),
            sources=[trial.source for trial in telling],
        )

    for part in (part for part in old if part not in new):
        if without := [trial for trial in successes if not holds(part, trial.attempt, domain)]:
            yield change("-", part, "worked without this", without)
        else:
            what = "used up another amount, or none," if isinstance(part, Comparison) else "worked"
            yield change("-", part, what, successes)
    for part in (part for part in new if part not in old):
        failures = [
            trial
            for trial in trials
            if [other for other in new if not holds(other, trial.attempt, domain)] == [part]
        ]
        if part == FALSE:
            yield change("+", part, "nothing meets this: it never worked, and failed the old rule", failures)
        elif failures:
            yield change("+", part, "failed for lack of only this", failures)
        else:
            yield change("+", part, "held whenever it worked, which was", successes)


def _effects(learner: EmbodiedLearner, name: str) -> Iterator[Change]:
    lines = []
    for domain, knowledge in (learner.first, learner.rules):
        action, chances = domain.actions[name], knowledge.chances.get(name, {})
        texts = {write_effect(effect): effect for effect in effects_of(action)}
        lines.append(
            {
                f"{text}, with chance {chances[text]:g}" if chances.get(text, 1) < 1 else text: texts[text]
                for text in texts
                if chances.get(text) != 0
            }
        )
    old, new = lines
    precondition = learner.rules.domain.actions[name].precondition
    allowed = [one for one in learner.trials[name] if holds(precondition, one.attempt, learner.first.domain)]
    origin = f", from {allowed[0].source}" if allowed else ""
    for is_new, ours, theirs in ((False, old, new), (True, new, old)):
        for text in (text for text in ours if text not in theirs):
            hits, tries = tally(ours[text], [trial.attempt for trial in allowed], learner.body)
            yield Change(
                sign="+" if is_new else "-",
                action=name,
                section="effect",
                text=text,
                evidence=f"happened in {hits} of {tries} tries that could show it{origin}",
                sources=[trial.source for trial in allowed],
            )
