"""Terms, tables, averages and named formulas; the errors, and the clock. Trusted."""
