"""The server: `storage` keeps things, `queue` grades them, `classroom` makes marks, `web` answers HTTP."""
