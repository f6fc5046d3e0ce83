"""Words, stems and phrases of any language."""
