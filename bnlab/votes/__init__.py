"""Roll calls to ideal points to blocs."""
