"""Rules: DNF, CNF and decision lists.

Only DNFs are searched for. A dual class flips the labels and complements the tests, and its result is negated.
"""
