"""Planning for a wealth goal: scenarios, the optimum, and agents that choose a mix each year."""
