"""What the planners need of a model, and what they give."""

from typing import Any, Protocol


class Model(Protocol):
    """States and actions go in as plain data."""

    def set_state(self, state: Any) -> object: ...

    def step(self, action: Any) -> tuple[Any, float, bool]: ...


class SimulatorPlanner(Protocol):
    def act(self, state: Any) -> Any:
        """Searches from the state, and returns the first action of the best plan."""
