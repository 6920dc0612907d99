"""Questions, rule packs, and the class and plan that follow from the answers."""
