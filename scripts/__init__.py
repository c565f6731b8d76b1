"""Builds what the package ships beside its Python: the front end and the browser's runtime."""
