"""The only importers of PySAT and PuLP."""
