"""A designer's own game: what its file declares and calls, and the engine that plays any such file.

All that runs during a game is plain Python over the cells of one state, and is translated together with the file.
"""
