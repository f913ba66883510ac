"""What Para bot says on a pull request, each thing once: its body, status, reviews and replies."""
