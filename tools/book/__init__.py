"""Read the notebooks: their boxes, links, solutions and derivations. Every other tool uses this."""
