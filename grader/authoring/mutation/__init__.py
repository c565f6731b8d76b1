"""Small faulty changes to a reference solution, which strong tests notice."""
