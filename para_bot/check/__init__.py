"""Reading the translations as they stand, whoever made them. Nothing here writes."""
