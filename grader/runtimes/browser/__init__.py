"""Grades in Pyodide: in the browser, or under Node."""
