"""Runs a game file on our planner, with the text that the official engine gives, oddities included."""
