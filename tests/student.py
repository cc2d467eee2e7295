"""A scripted model for the household, which repeats the episodes of a run with mistakes put in."""

from worldgen.runs import open_run
from worldgen.runs.events import Episode


def student(run, mistakes=()):
    """`mistakes` are pairs of a step's number and a command that changes nothing."""
    scripts = {}
    for episode in open_run(run).events(Episode):
        commands = scripts[episode.steps[0].observation] = [step.command for step in episode.steps]
        for at, command in mistakes:
            commands.insert(at, command)

    def reply(request):
        messages = request["messages"]
        return scripts[messages[1]["content"]][len(messages) // 2 - 1]

    return reply
