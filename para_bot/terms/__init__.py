"""Statistics about a site's terms, with no model: which they are, and how they are translated."""
