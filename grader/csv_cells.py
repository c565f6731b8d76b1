"""Escapes the cells of CSV files that hold students' text."""

FORMULA_STARTS = ("=", "+", "-", "@")


def escape_formula(cell: str) -> str:
    """Keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
