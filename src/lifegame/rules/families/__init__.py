"""The families of rules, each with its definition and its spelling."""
