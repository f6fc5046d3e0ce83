"""One module for each stage of the build. Each has a `run(work)`."""
