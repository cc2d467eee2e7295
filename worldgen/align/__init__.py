"""Learning from experience: repairs a world's rules and knowledge to fit what really happened."""
