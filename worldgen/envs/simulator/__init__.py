"""A simulator as an environment, and the controller that plans in it."""
