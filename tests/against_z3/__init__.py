"""Seeded comparisons with z3, at sizes that brute force cannot reach. The oracle shares no code with consist."""
