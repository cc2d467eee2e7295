from worldgen_ext.budget import Budget

class BoundedSearch:
    bound: int
    evaluations: int
    has_overflowed: bool
    def advance(self, budget: Budget, work: int) -> list[int] | None: ...
