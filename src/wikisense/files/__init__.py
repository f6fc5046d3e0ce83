"""Reading the tables and documents that users bring. Nothing here imports a heavy library."""
