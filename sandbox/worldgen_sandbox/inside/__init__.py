"""The code that runs in the sandbox, where it is the top-level package `inside`."""
