"""An audit as charts, each with a short reading for a novice or an expert."""
