"""Specs and reference worlds that ship with worldgen."""
