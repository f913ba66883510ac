"""JSON, YAML and TOML: the one reader that knows where each value stands, and how a string is spelt."""
