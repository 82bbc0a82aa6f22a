"""Hypergraph k-colouring, and CNF formulas."""
