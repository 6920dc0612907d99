monitoring:
  every: month
  review_months: 12
  owner: Head of model risk
  response: Refusals in the affected group go to a senior officer until the cause is found.

reevaluation:
  opened: The first quarter in service has ended.
  decided: Live decisions met the plan, and nothing in the system or its use has changed.
