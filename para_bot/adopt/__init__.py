"""Recording translations that have no state yet."""
