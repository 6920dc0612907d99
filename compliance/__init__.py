"""Documents, the audit trail's pages, bundles, and the example project."""
