"""Makes household games in ALFWorld's file format, from a domain, grammar and catalogue of our own."""
