"""Any notebook as slides with live demos, or as a handout."""
