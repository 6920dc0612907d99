"""Made-up projects that show the product at work. They pass the same gates as any other."""
