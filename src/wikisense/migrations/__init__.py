"""What is known of the formats that earlier releases stored."""
