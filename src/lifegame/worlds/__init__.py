"""What users step: a `World`, an array with `evolve`, and a `GraphWorld`."""
