"""Experiments for a vocabulary with hidden things: the agent must find a thing before it can try it."""
