"""The answer with which a study opens: a few short lines, largest effect first."""
