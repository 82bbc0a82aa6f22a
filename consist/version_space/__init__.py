"""Version spaces: with boundaries for conjunctions, and through consistency calls for every class."""
