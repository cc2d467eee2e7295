"""Crafter, and Mars, which is Crafter with other rules. They share one adapter."""
