"""Many solves under hard limits: batches, scaling studies and their reports."""
