"""Minimisation on top of any engine: the least k, the fewest errors, and the fewest rows that explain a no."""
