"""The compiler: numba's own stages, with our meanings for what a game can write. See docs/architecture.md."""
