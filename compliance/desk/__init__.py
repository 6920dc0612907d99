"""The compliance officer's side: the portfolio, the review queue, the trail and its export."""
