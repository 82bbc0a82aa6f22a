"""Immutable problems, classes, hypotheses, evidence and results."""
