"""Match files, the canonical tables that they become, and the store."""
