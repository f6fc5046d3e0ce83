"""WikiRelate!: relatedness by categories and by text overlap."""
