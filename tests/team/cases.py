"""What a city knows of the fraud score that it bought, and that no case can."""

CITY = {
    "activities": ["use"],
    "practices": ["rates_people"],
    "scoring_effects": [],
    "changes_made": [],
    "deployer_kind": "public_authority",
    "on_market": True,
    "marketed_on": "2025-03-01",
    "design_frozen": False,
    "alternatives_considered": "Checking a random sample of claims.",
    "benefit_over_alternatives": "Fewer honest claimants are checked.",
    "grounds_with_data": ["nationality"],
    "data_gap_remedy": "We read complaints for signs of bias.",
    "label_source": "selective",
    "can_change": ["cutoff"],
    "human_review": "every",
    "overseer_powers": ["understand", "override", "halt"],
    "oversight_arrangements": "Trained caseworkers, who read the whole file.",
    "redress_options": ["notice", "explanation", "review"],
    "complaints_process": "The city's complaints office answers within a month.",
}
CONFIRMING = {
    "involvement": "throughout",
    "engagement": "We will meet their panel twice a year.",
    "risk_owner": "Head of the service",
}
