"""Compares a finished file with its source, and shares no code for reading values with what wrote it."""
