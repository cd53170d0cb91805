"""Past transcripts, run through today's rules. Nothing is recorded."""
