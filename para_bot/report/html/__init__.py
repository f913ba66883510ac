"""Source and translation side by side, as one HTML page that needs nothing else."""
