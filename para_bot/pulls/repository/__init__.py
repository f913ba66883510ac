"""What a run fetches: a private clone, its source branch, and how a language stands on the forge."""
