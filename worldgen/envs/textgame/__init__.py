"""A generated text game, which runs in the sandbox."""
