"""Agreement of relatedness measures with people's ratings."""
