"""Write, verify and publish a release folder."""
