"""Commands on files. They do not start Django."""
