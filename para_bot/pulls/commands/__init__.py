"""The commands in comments: `inbox` finds them, `parse` reads them, and each has a module."""
