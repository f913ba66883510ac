"""The commands in comments: `answer` finds them, `parse` reads them, and each has a module."""
