"""Gymnasium: its real environments, and a sandboxed simulator made to look like one."""

from importlib.util import find_spec

from worldgen.errors import InputError, how_to_install

if find_spec("gymnasium") is None:
    raise InputError(f"this needs Gymnasium: {how_to_install('gym')}")
