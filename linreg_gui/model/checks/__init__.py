"""How far a fit departs from its assumptions."""
