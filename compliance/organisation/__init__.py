"""The organisation's details, which are given once. A project keeps its own copy of those that it uses."""
