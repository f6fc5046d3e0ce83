"""The build stage that makes the linker's tables and fits its models."""
