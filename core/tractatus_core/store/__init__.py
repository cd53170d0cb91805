"""SQLite storage: documents and the audit log."""
