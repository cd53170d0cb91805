"""The command line, a client of the API. It imports no Qt, and anything slow only when it is needed."""
