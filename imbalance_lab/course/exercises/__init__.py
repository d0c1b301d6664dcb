"""The exercises' checks: a module per chapter, a function per exercise."""
