"""Planning kernels over integers. Not public: use worldgen_planner."""
