"""What an article is missing: the WiQA task of CLEF 2006."""
