"""What a trace seems to test, and does not."""

from collections.abc import Iterator, Sequence

from worldgen.checks.pddl.traces import Transition
from worldgen.findings import Finding
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import Domain


def check_trace_names(domain: Domain, transitions: Sequence[Transition]) -> Iterator[Finding]:
    """A real world refuses nonsense too, and a log may have more fields, so these are only warnings."""
    alike: dict[tuple[str, str], list[Transition]] = {}
    for transition in transitions:
        if cause := _why_any_domain_refuses(domain, transition):
            alike.setdefault(("trace-unknown-action", cause), []).append(transition)
        if cause := why_effect_is_unread(transition):
            alike.setdefault(("trace-unknown-field", cause), []).append(transition)
    for (code, cause), cases in alike.items():
        message = f"{cause} ({len(cases)} of {len(transitions)} transitions)"
        yield Finding("warning", code, message, cases[0].file, cases[0].line)


def why_effect_is_unread(transition: Transition) -> str:
    """Names the fields that may be `next_state` under another name."""
    if transition.ok and transition.next_state is None and transition.unread:
        return f"a step has no next_state, so its effect is unknown; it has {', '.join(transition.unread)}, which is not read"
    return ""


def unchecked_in_traces(domain: Domain, transitions: Sequence[Transition]) -> Iterator[str]:
    total = len(transitions)
    usable = [one for one in transitions if not _why_any_domain_refuses(domain, one)]
    if skipped := total - len(usable):
        yield f"{skipped} of {total} transitions: their action or its objects are unknown"
    if blind := sum(one.ok and one.next_state is None for one in usable):
        yield f"the effects of {blind} of {total} transitions: they have no next_state"
    if unread := sorted({field for one in transitions for field in one.unread}):
        yield f"the traces' fields {', '.join(unread[:10])}{', ...' * (len(unread) > 10)}: they are not read"
    seen = {one.action.name for one in usable}
    if unseen := [name for name in domain.actions if name not in seen]:
        yield f"{', '.join(unseen)} against the traces: no transition has such a step"


def _why_any_domain_refuses(domain: Domain, transition: Transition) -> str:
    """Such a refusal agrees with the domain whatever its rules are. Had the step worked, it would not."""
    name, args = transition.action
    if transition.ok:
        return ""
    if name not in domain.actions:
        return f"the domain has no action {name}; {did_you_mean(name, domain.actions)}".rstrip("; ")
    if len(args) != (wanted := len(domain.actions[name].parameters)):
        return f"in the domain, {name} takes {wanted} arguments, not {len(args)}"
    unknown = [arg for arg in args if arg not in transition.objects and arg not in domain.constants]
    return f"{unknown[0]} is not among the line's objects or the domain's constants" if unknown else ""
