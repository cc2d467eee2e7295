"""Published benchmarks, one module or package each."""
