"""The environments in which agents act."""
