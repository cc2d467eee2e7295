"""What the user has set up: in the environment, or else in their settings file.

The working folder is never searched for that file: one that came with a download could name a server to
which the key would then be sent.
"""

import os
import tomllib
from difflib import get_close_matches
from pathlib import Path

from platformdirs import user_config_path

from worldgen.errors import InputError
from worldgen.files import read_text

VARIABLES = {
    "model": "WORLDGEN_MODEL",
    "base_url": "OPENAI_BASE_URL",
    "api_key": "OPENAI_API_KEY",
    "data": "ALFWORLD_DATA",
    "sandbox": "WORLDGEN_SANDBOX",
}
_FILE_VARIABLE = "WORLDGEN_SETTINGS"
_NAMES = {spelling.lower(): name for name, variable in VARIABLES.items() for spelling in (name, variable)}


def setting(name: str) -> str | None:
    return os.environ.get(VARIABLES[name], "").strip() or saved_settings().get(name) or None


def settings_path() -> Path:
    named = os.environ.get(_FILE_VARIABLE)
    return Path(os.path.expanduser(named)) if named else user_config_path("worldgen", False) / "settings.toml"


def saved_settings() -> dict[str, str]:
    """No message quotes a value, since it may be the key."""
    path = settings_path()
    if not (path.exists() or os.environ.get(_FILE_VARIABLE)):
        return {}
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}; write one setting a line, as in model = 'NAME'") from None
    saved: dict[str, str] = {}
    for key, value in table.items():
        if not (name := _NAMES.get(key.lower().replace("-", "_"))):
            known = " or ".join(get_close_matches(key.lower(), VARIABLES, 1) or VARIABLES)
            written = f"the heading [{key}] is not needed" if isinstance(value, dict) else ""
            raise InputError(f"{path}: {written or f'there is no setting {key}; did you mean {known}?'}")
        if not isinstance(value, str):
            raise InputError(f"{path}: the value of {key} must be text in quotes")
        if name in saved:
            raise InputError(f"{path}: {name} is set twice")
        saved[name] = value.strip()
    if saved.get("data"):
        saved["data"] = str(path.parent / os.path.expanduser(saved["data"]))
    return saved
