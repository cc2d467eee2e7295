"""Gymnasium: its real environments, and a sandboxed simulator made to look like one."""

from importlib.util import find_spec

from worldgen.errors import InputError

if find_spec("gymnasium") is None:
    raise InputError("this needs Gymnasium: pip install 'worldgen[gym]'")
