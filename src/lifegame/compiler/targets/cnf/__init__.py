"""A rule as clauses for a SAT solver: a formula in conjunctive normal form."""
