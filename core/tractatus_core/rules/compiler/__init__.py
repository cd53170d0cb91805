"""From an instruction's words to checks, in stages."""
