"""Records a person's answer to findings: `accept`, `/accept` and an approving review. No page changes."""
