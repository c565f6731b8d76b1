"""The modules that run inside a Pyodide worker."""
