"""What every sport needs: errors, files, users' tables and name matching."""
