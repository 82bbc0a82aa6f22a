"""Seeded families of instances."""
