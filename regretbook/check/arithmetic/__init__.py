"""Signs, logarithms, intervals and Z3. Trusted."""
