"""What was known of each team on a given morning."""
