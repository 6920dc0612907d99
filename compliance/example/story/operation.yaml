monitoring:
  every: week
  review_months: 12
  owner: Head of model risk
  response: Refusals in the affected group go to a senior officer until the cause is found.

complaint:
  recorded:
    kind: complaint
    summary: An applicant disputes a refusal
    description: An invented case, for this example. The applicant says that a second income was left out.
  assessed: One application was entered incompletely. Nothing points to unequal treatment.
  closed: An officer decided the corrected application, and wrote to the applicant.

reevaluation:
  opened: The first twelve weeks of decisions are in.
  decided: No limit was broken. The rise in incomes stays under watch.
