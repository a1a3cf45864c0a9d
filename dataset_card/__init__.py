"""The cards and the HTML report."""
