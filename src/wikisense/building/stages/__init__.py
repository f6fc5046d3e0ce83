"""The stages that every feature builds on. Each module has a `run(work)`."""
