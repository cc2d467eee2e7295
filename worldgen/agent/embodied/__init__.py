"""The lookahead of an agent with a body: it has many aims, gets about by skills, and must stay alive."""
