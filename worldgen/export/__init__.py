"""Turns runs into training data."""
