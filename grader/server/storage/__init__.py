"""The database: its tables, migrations and backups, on SQLite or PostgreSQL."""
