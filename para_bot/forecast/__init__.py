"""What a run would do, without a model and without writing."""
