"""Where student code runs: the Linux sandbox, and Pyodide."""
