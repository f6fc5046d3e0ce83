"""What the measures of two pages share: the choice of senses, settings and sparse vectors."""
