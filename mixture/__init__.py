"""Training mixtures and their synthetic parts."""
