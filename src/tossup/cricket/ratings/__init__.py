"""What is known of every player, team and ground, kept up to date one day at a time."""
