"""One module a command. Each is handed its strategies and returns a Result."""
