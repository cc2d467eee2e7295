"""Runs one function on many items: in this process, in a pool of them, or on a Ray cluster.

Not public: programs use the names that `worldgen` exports.
"""

from worldgen.batch.pools import Pool, open_pool
from worldgen.batch.progress import Progress
from worldgen.batch.running import Failed, run_batch
from worldgen.batch.spending import with_shared_budget

__all__ = ["Failed", "Pool", "Progress", "open_pool", "run_batch", "with_shared_budget"]
