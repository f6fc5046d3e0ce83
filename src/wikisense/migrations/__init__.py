"""All that is known of earlier formats, and the way from them to the current ones."""
