"""Why one case got its score, and what would have turned its decision."""
