"""A regular package, so that one called tests in some dependency cannot shadow it."""
