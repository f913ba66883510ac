"""Starts git, and reads and makes what a repository holds. No other package does."""
