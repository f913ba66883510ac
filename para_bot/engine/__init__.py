"""A page's way: scan, load, plan, translate and write. `run.py` takes a language's pages along it."""
