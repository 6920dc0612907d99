"""For translators: finds the marked sentences, and keeps the .po files in step with them."""
