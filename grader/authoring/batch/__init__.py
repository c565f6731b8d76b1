"""Grades submissions that arrive as files, folders, notebooks and archives."""
