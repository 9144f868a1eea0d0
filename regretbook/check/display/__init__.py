"""Claims and facts as data, TeX and text."""
