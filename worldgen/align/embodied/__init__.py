"""Learns the rules of an agent with a body, where outcomes come by chance and vital signs drift."""
