"""Sessions as files for review. `docs/exports.md` describes them."""
