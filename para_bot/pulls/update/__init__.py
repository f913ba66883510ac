"""One language in one run: `checkout` sets up its files, `work` calls the engine, and `loop` publishes."""
