"""The soak of the store: two replicas under faults, with a history that a model checks."""
