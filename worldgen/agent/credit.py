"""Says who earned a step and a game: the model, or the world that guided it."""

from worldgen.runs.events import Author, Decision, Episode


def author_of(step: Decision) -> Author:
    """Works it out for the steps that do not say: those of release 0.1, and of a user's own policy."""
    if step.author:
        return step.author
    asked = sum(call.role == "policy" for call in step.calls)
    if asked == 1 and not step.overruled:
        return "model"
    if step.overruled or step.plan[:1] == [step.command]:
        return "planner"
    return "model with help" if asked and len(step.vetoes) < asked else "nobody"


def is_won_unaided(episode: Episode) -> bool:
    """Says whether the model won, with no command vetoed, replaced or taken from the planner."""
    authors = {author_of(step) for step in episode.steps}
    was_held_back = any(step.vetoes and author_of(step) != "model" for step in episode.steps)
    return episode.won and authors - {"nobody"} == {"model"} and not was_held_back
