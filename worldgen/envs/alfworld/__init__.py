"""ALFWorld: its engines, its data, a generator of games, and the adapter that reads its text."""
