"""Makes plain `pytest problems/<slug>` work."""
