"""A seeded generator of well-typed Sec programs. `program.generate` is the way in."""
