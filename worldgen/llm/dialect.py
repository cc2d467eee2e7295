"""Servers differ in the options that they accept. A dialect is what one has not yet refused."""

import re
from typing import Any

from pydantic import BaseModel

_REFUSED = (400, 422, 500, 501)


class Dialect:
    def __init__(self) -> None:
        # max_tokens is first because a server that wants the newer name says so, while one that
        # does not know the newer name ignores it in silence.
        self._limit_names = ["max_tokens", "max_completion_tokens"]
        self._schema_forms = ["response_format", "tools"]
        self._takes_temperature = True

    def options(self, temperature: float, max_tokens: int, schema: type[BaseModel] | None) -> dict[str, Any]:
        options: dict[str, Any] = {"temperature": temperature} if self._takes_temperature else {}
        if self._limit_names:
            options[self._limit_names[0]] = max_tokens
        if schema and self._schema_forms:
            name, shape = "answer", schema.model_json_schema()
            if self._schema_forms[0] == "response_format":
                options["response_format"] = {
                    "type": "json_schema",
                    "json_schema": {"name": name, "schema": shape},
                }
            else:
                options["tools"] = [{"type": "function", "function": {"name": name, "parameters": shape}}]
                options["tool_choice"] = "required"
        return options

    def adapt(self, sent: dict[str, Any], status: int, complaint: str) -> bool:
        """Gives up the option that an error is about. False if it is about none of them."""
        if status not in _REFUSED:
            return False
        if "temperature" in sent and "temperature" in complaint.lower():
            self._takes_temperature = False
        elif self._limit_names and re.search(r"max_(completion_|new_)?tokens|in the completion", complaint):
            del self._limit_names[0]
        elif self._schema_forms and self._schema_forms[0] in sent:  # a 500 seldom says what it choked on
            del self._schema_forms[0]
        else:
            return False
        return True
