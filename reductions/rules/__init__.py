"""One rule a file, each opening with its construction, why it holds, and its size."""
