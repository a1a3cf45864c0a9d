"""Measurements: language identifiers, tokenizers and raw sources."""
