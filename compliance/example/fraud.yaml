# What a city types about its fraud score. The city is invented, and no figure is stated here: the run computes them.
project:
  name: Benefit fraud score (example)
  description: An invented city scores claims for housing benefit, to choose which to investigate. The score fails its test.

answers:
  scoping:
    purpose: Scores claims for housing benefit. Payment of a flagged claim is held until a caseworker has investigated it.
    is_ai: true
    eu_link: true
    exclusions: []
    activities: [build, use]
    affected_people: Residents who claim housing benefit, and their households.
    vulnerable_groups: [hardship]
    decides_about_people: true
    areas: [benefits]
    service_uses: [eligibility, claim_fraud]
    practices: []
    outputs: []
    profiles_people: true
    deployer_kind: public_authority
    established_in_eu: true
    on_market: false
    alternatives_considered: Checking a random sample of claims, as the city does today.
    benefit_over_alternatives: Fewer honest claimants would be investigated for each fraud that is found.
    ready_oversight: covered
    ready_robustness: covered
    ready_privacy: covered
    ready_transparency: covered
    ready_fairness: covered
    ready_wellbeing: covered
    ready_accountability: covered
  risk:
    grounds_with_data: [nationality]
    data_gap_remedy: The city records no other ground. The claimants' council will be asked about a voluntary survey.
    system_output: decision
    label_makers: [records]
    intervention: punitive
    share_picked: some
    label_source: observed
    representation_policy: none
    base_rates: equal
    has_factors: false
    error_view: truth
    costly_error: wrongly_refused
    output_kind: label
    can_change: [data, features, training]
    attribute_in_decisions: never
    accuracy_measure: npv
    accuracy_threshold: 25
    accuracy_reason: Unless one flag in four finds a fraud, the score saves too little over random checks.
    human_review: every
    overseer_powers: [understand, override, halt]
    oversight_arrangements: A caseworker reads each flagged claim, and can release its payment at once.
    redress_options: [notice, explanation, review]
    complaints_process: Claimants can object at the benefits office or online. Another caseworker decides within two weeks.
  development:
    data_origin: Made up for this example. It stands for a random sample of last year's claims, each of which was checked in full.
    data_preparation: The score was run on each claim afterwards. No rows were removed.
    data_necessity: Mismatches with other registers can point to a false statement. A recent move was assumed to do so too.
    data_is_representative: true
    model_logic: Points are added for each mismatch and for a recent move, and a claim with enough points is flagged.
    model_trade_offs: Some honest claims are held, so that most frauds are found.
    model_limits: It cannot tell a mistake from a lie.
    keeps_learning: false
    proxy_response: Foreign nationals move more often, so a recent move stands in for nationality. The score will not be used until it is rebuilt without that input.
    reader_biases: [overconfidence]
    reading_guidance: Caseworkers are told that a flag is a reason to look, and no evidence of fraud.
    foreseeable_misuse: Stopping a benefit on the flag alone.
    unmitigable_harm: false

stakeholders:
  - {title: Claimants, kind: affected, involvement: throughout, engagement: The claimants' council sees each test before the city decides.}
  - {title: Caseworkers, kind: user, involvement: throughout, engagement: A monthly meeting on the flags that they overruled.}
feedback:
  said: One held payment can mean a missed rent.
  response: The score will not be used until it has been tested on claims that were already checked.

# The city rates each suggested risk alike.
every_risk: {group: Honest claimants who are flagged, likelihood: 3, severity: 3, residual_likelihood: 2, residual_severity: 2, owner: Head of benefits}
risks: {}

columns:
  grounds: {nationality: nationality}
  group_names: {nationality: {national: citizens, foreign: foreign nationals}}
  id: claim
  outcome: finding
  favourable: [honest]
  decision: decision
  favourable_decision: [cleared]
  words: {good_outcome: were honest, bad_outcome: committed fraud, good_decision: cleared, bad_decision: flagged}

nomination: This is the score that the benefits office proposes to use.
files: {data: checked-claims.csv}
