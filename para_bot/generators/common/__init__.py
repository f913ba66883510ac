"""What several generators share: readers and writers of config files, and matchers of paths."""
