"""The team that writes a world: a researcher, a developer and testers."""
