"""A fit as lines for the terminal."""

from worldgen.runs.events import FittedParameter, ParameterFit

_FIELDS_SHOWN = 8


def fit_lines(fit: ParameterFit) -> list[str]:
    lines = [f"fitted by {fit.method} to {fit.transitions} transitions:"]
    lines += [f"  {item.name} = {item.value:.6g}: {certainty(item)}" for item in fit.parameters]
    lines += [
        "the limit on work cut the fit short; a faster step or fewer parameters would help"
    ] * fit.cut_short
    if not fit.held_out:
        return [*lines, "no transition was held out, so the error is not known"]
    if not fit.held_out_error:
        return [*lines, "it fails on the held-out transitions"]
    lines.append(f"root mean square error on {fit.held_out} held-out transitions:")
    worst = sorted(fit.held_out_error, key=fit.held_out_error.__getitem__, reverse=True)[:_FIELDS_SHOWN]
    for name, error in fit.held_out_error.items():
        if name in worst:
            before = f" ({fit.error_before[name]:.2g} before)" if name in fit.error_before else ""
            lines.append(f"  {name}: {error:.2g}{before}")
    if hidden := len(fit.held_out_error) - len(worst):
        lines.append(f"  ... and {hidden} smaller ones, which --json lists")
    return lines


def certainty(parameter: FittedParameter) -> str:
    if parameter.unsettled:
        return f"not settled: {parameter.unsettled}"
    low, high = parameter.interval
    return f"95% interval {low:.6g} to {high:.6g}"
