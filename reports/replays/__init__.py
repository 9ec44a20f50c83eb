"""One game, move by move: a narrator for each game, and the forms that a replay takes."""
