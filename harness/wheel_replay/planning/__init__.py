"""From what a log says to what we run."""
