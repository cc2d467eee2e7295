"""Experiments for scenes full of hidden things: find one thing, and let it stand for its kind."""
