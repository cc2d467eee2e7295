"""The kinds of world that the team can write."""
