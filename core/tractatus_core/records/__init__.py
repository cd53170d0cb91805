"""Using what has been recorded: search, counts, exports, backups and erasure."""
