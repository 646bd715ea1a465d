"""Pure functions of arrays: laws, updating, exact answers, urns and decisions."""
