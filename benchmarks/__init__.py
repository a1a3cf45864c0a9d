"""Speed and quality measurements. They run from a checkout and are not installed."""
