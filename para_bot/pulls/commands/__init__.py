"""The commands that people give in comments."""
