"""Lists what programs can rely on. Run as a script at a release, it prints what to keep in tests/data."""

import argparse
import inspect
import json
from importlib import import_module

from worldgen.cli import COMMANDS, VARIANTS

PACKAGES = ("worldgen", "worldgen_planner", "worldgen_sandbox")


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # an exception's constructor
        return []
    return [[one.name, one.kind.name, default_of(one)] for one in found]


def default_of(parameter):
    if parameter.default is parameter.empty:
        return "required"
    return repr(parameter.default) if isinstance(parameter.default, int | float | str | None) else "optional"


def callables():
    surface = {}
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            value, full = getattr(package, name), f"{package.__name__}.{name}"
            surface[full] = parameters(value) if inspect.isclass(value) or inspect.isfunction(value) else []
            for member, method in vars(value).items() if inspect.isclass(value) else ():
                if not member.startswith(("_", "model_")):
                    surface[f"{full}.{member}"] = parameters(method) if inspect.isfunction(method) else []
    return surface


def flags():
    surface = {}
    for command in sorted({*COMMANDS, *VARIANTS}):
        parser = argparse.ArgumentParser()
        import_module(f"worldgen.cli.{command.replace(' ', '_')}").add_arguments(parser)
        surface[command] = sorted(parser._option_string_actions)
    return surface


if __name__ == "__main__":
    rows = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in {**callables(), **flags()}.items()]
    print("{\n" + ",\n".join(rows) + "\n}")
