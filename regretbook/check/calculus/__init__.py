"""Where a formula is defined; integrals, series and limits. Trusted."""
