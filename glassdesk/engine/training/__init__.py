"""Teaching proposers and controllers. The only part of the engine that needs torch."""
