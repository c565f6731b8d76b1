"""People, their terms and their marks. Functions take a connection, so a caller sets the transaction."""
