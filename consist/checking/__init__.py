"""Certificate checkers and brute force. Nothing here shares search code with the solvers."""
