"""Our code that runs in the sandbox beside a generated program, as the top-level package `guest`.

It imports nothing else of worldgen. It reports what the program did, and the host judges that.

Not public: programs use the names that `worldgen` exports.
"""


class InterfaceError(Exception):
    """The program does not have the shape that its kind asks for."""
