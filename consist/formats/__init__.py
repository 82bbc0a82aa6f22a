"""Files: instances in, instances and certificates out."""
