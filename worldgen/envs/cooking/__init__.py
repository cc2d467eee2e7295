"""TextWorld's cooking games."""
