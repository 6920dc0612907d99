monitoring:
  every: week
  review_months: 12
  owner: Head of model risk
  response: Refusals in the affected group go to a senior officer until the cause is found.

alert_resolved: Incomes rose after a national pay agreement, for women and men alike. More applicants can afford a loan, and the gaps between groups are still within the limits.

incident:
  recorded:
    kind: incident
    summary: Applications were scored without their payment history
    description: The credit register did not answer for an hour, and the loan system sent the applications on with no missed payments.
    affected: People who applied during that hour.
  assessed: The fault could only raise a score, so nobody was refused because of it. Officers caught it before any loan was paid out.
  steps:
    finding: The loan system entered 0 for an unknown history, against the instructions for use.
    action: The loan system now holds an application until the register answers. Officers decided the affected ones again.
    closed: The correction was tested with the register switched off.

reevaluation:
  decided: No limit was broken, and the incident's cause is put right. The rise in incomes stays under watch.
