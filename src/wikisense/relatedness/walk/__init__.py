"""WikiWalk: relatedness by personalized PageRank."""
