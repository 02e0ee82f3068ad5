"""The built-in plug-ins: one module for each format, whose docstring is its manual."""
