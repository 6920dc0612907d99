"""Models, and the mitigations that change them. docs/mitigation.md describes each."""
