"""What several generators share: readers and writers of config files, and the types of their answers."""
