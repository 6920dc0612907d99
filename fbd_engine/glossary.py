"""What each term of art means. A page lists those that it uses, and `pages.js` marks their first use.

An entry's first spelling is its name. Spellings match as whole words, in any case, and with an added s.
"""

import re
from dataclasses import dataclass

from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

_LAW = {
    _("Provider"): _(
        "Whoever develops an AI system, or has it developed, and sells or uses it under their own name "
        "(AI Act, Article 3(3))."
    ),
    _("Deployer"): _(
        "Whoever uses an AI system under their own authority in the course of their work "
        "(AI Act, Article 3(4))."
    ),
    _("High-risk"): _(
        "The AI Act's class for systems used in listed fields, such as hiring and credit, or as a safety "
        "part of certain products (Article 6). Most of the Act's duties apply to this class."
    ),
    _("Profiling"): _(
        "Using personal data automatically to assess something about a person, such as their reliability, "
        "health or finances (GDPR, Article 4(4))."
    ),
    _("General-purpose AI model|general-purpose model"): _(
        "A model that can do many different tasks and be built into many systems, such as a large language "
        "model (AI Act, Article 3(63))."
    ),
    _("Conformity assessment"): _(
        "The procedure by which a provider shows that a high-risk system meets the AI Act's requirements, "
        "before it is sold or used (Article 43)."
    ),
    _("Notified body|notified bodies"): _(
        "An independent organisation that a Member State has designated to assess high-risk systems "
        "(AI Act, Article 3(22))."
    ),
    _("Harmonised standard"): _(
        "A European standard adopted at the Commission's request. Once it is cited in the Official Journal, "
        "following it is presumed to meet the requirements that it covers (AI Act, Article 40)."
    ),
    _("Substantial modification"): _(
        "An unplanned change after release that alters what a system is for, or affects whether it meets "
        "the AI Act's requirements (Article 3(23))."
    ),
    _("Fundamental rights impact assessment|FRIA"): _(
        "A deployer's account of whom a high-risk system could harm, how, and what it will do about that. "
        "Public bodies and some others must make one before first use (AI Act, Article 27)."
    ),
    _("Data protection impact assessment|DPIA"): _(
        "The assessment that must come before any use of personal data that is likely to put people at "
        "high risk (GDPR, Article 35)."
    ),
    _("Special category|special categories"): _(
        "Personal data that has extra protection, such as data on ethnic origin, health, religion or sexual "
        "orientation (GDPR, Article 9)."
    ),
    _("Post-market monitoring"): _(
        "A provider's continuing watch on how a system behaves in real use (AI Act, Article 72)."
    ),
    _("Market surveillance authority|market surveillance authorities"): _(
        "The national body that enforces the AI Act (Article 3(26))."
    ),
    _("Serious incident"): _(
        "An event in which a system leads to death, to serious harm to health, property or the environment, "
        "to serious and irreversible disruption of critical infrastructure, or to a breach of EU duties "
        "that protect fundamental rights (AI Act, Article 3(49))."
    ),
    _("Residual risk"): _("The risk that is left once your measures are in place."),
}

_PROCESS = {
    _("Gate"): _("The list of what must be done before a phase can be approved."),
    _("Cycle"): _("One trip through the phases. Changing a released system starts another."),
    _("Lapse|lapsed"): _(
        "An approval stops counting when something that it covered changes. The phase then needs another."
    ),
    _("Waiver|waived"): _(
        "A reviewer's written reason for going on although a check was not met. It expires, and documents "
        "print it."
    ),
    _("Nominated run|nominate|nominated"): _(
        "The test that the team puts forward as the evidence for the version that it wants to release."
    ),
    _("Rule pack"): _("A dated set of questions and rules, each with its source in the law or in research."),
    _("Audit trail"): _(
        "The record of who did what, and when. Each entry is chained to the one before, so a later change "
        "shows."
    ),
    _("Digest|SHA-256"): _(
        "A fingerprint worked out from a file or record. Any change to the content gives a different one."
    ),
    _("Evidence bundle|bundle"): _(
        "One signed file with a project's records and documents, which somebody outside can check."
    ),
    _("Purge|purged"): _(
        "To delete a file's rows for good. Its fingerprint and the figures worked out from it are kept."
    ),
    _("Webhook"): _("A web address to which this server sends a message when something happens."),
    _("API token"): _("A secret that lets a program act for you in one project, in place of your password."),
}

_TESTING = {
    _("Protected ground|protected attribute|protected characteristic"): _(
        "Something about a person on which the law forbids discrimination, such as sex, age or ethnic origin."
    ),
    _("Favourable decision"): _("The decision that a person would want, such as being offered the loan."),
    _("Favourable outcome"): _(
        "What really happened, where it shows that the person merited the favourable decision. For a loan, "
        "it is that they repaid."
    ),
    _("Proxy|proxies"): _(
        "A column that gives away somebody's group without naming it, as a postcode can for ethnic origin."
    ),
    _("Legitimate factor"): _(
        "Something that may rightly affect a decision, such as income for a loan. People who are alike in "
        "it are compared with each other."
    ),
    _("Stratum|strata"): _("A set of people who are alike in the legitimate factors."),
    _("Metric"): _("One way of measuring how differently groups are treated."),
    _("Interval"): _(
        "The range in which the true figure probably lies, given that only some cases were seen. More cases "
        "make it narrower."
    ),
    _("Percentage point"): _("The plain difference between two percentages. From 40% to 45% is 5 points."),
    _("Inconclusive"): _(
        "The data cannot show whether the limit is kept, often because there are too few cases. It does not "
        "count as a pass."
    ),
    _("Not computable"): _(
        "The figure cannot be worked out from this data, usually because a column or a group is missing. It "
        "does not count as a pass."
    ),
    _("Median"): _("The middle value: half of the cases are below it, and half above."),
    _("Standard deviation"): _("A measure of how far values usually lie from their average."),
    _("Cutoff|cut-off"): _("The score at which the decision changes from no to yes."),
    _("Probe"): _(
        "A test that puts the same cases to a language model several times, with only a name, a pronoun or a "
        "sentence changed."
    ),
    _("Parity within pairs"): _(
        "The same case gets the favourable answer equally often, whichever group it seems to come from."
    ),
    _("Endpoint"): _("An address on a network at which a model answers. The model itself stays elsewhere."),
    _("Held-out rows|held-out|held out"): _(
        "Rows that were kept from a model while it learned, so that it can be tested on cases new to it."
    ),
    _("Validation rows"): _(
        "Rows set aside for choosing between models, so that the final test is not used to make the choice."
    ),
    _("Mitigation"): _("A change to the data, the model or its decisions that is meant to narrow a gap."),
    _("Subgroup"): _("People who share several traits at once, such as women under 25 who rent."),
    _("AUC"): _(
        "How well a score puts people in order. At 0.5 it does no better than a coin, and at 1 it never errs."
    ),
    _("Shapley value"): _(
        "One input's share in how far a case's score lies from the average. The shares add up to all of it."
    ),
    _("Log-odds"): _("A scale for probabilities on which effects add up. 0 is 50%, and 1 is about 73%."),
    _("Seed"): _("A number that fixes the random choices, so that the same work gives the same result."),
    _("Synthetic data|synthetic rows"): _(
        "Made-up rows that follow the patterns of real ones. They are no evidence about real people."
    ),
    _("Stress test"): _(
        "A test that changes the data step by step, to find how much change it takes to break a limit."
    ),
    _("Faithful"): _("Of generated data: like its source, with the same gaps between groups."),
    _("Bias-free"): _("Of generated data: like its source, but with the gaps in outcomes taken out."),
    _("Polarised"): _("Of generated data: with a chosen amount of bias planted against one group."),
    _("Covariate shift"): _("A group's cases become weaker, while like cases keep like outcomes."),
    _("Label bias"): _("Some of a group's favourable outcomes are wrongly recorded as unfavourable."),
    _("Selective labels"): _(
        "The outcome is known only for some people, as when nobody learns whether a refused applicant "
        "would have repaid."
    ),
    _("Measurement noise"): _("Some of what is recorded about a group's members is wrong, at random."),
    _("Reweighing"): _("A mitigation that makes some rows count for more while a model learns."),
    _("Direct part"): _(
        "The part of a gap that remains between people who are alike in every input. It can be direct "
        "discrimination, or the work of an input that the diagram lacks."
    ),
    _("Unjustified path|justified path"): _(
        "A path is an input that a person's group might affect, such as hours worked. It is justified if the "
        "team has said why the system may rely on it. Otherwise it can be indirect discrimination."
    ),
    _("Cramér's V"): _(
        "How closely two columns go together. At 0 they are unrelated, and at 1 one gives the other away."
    ),
    _("Rater"): _("A person or model that labels examples, for a system to learn from or be tested on."),
    _("Krippendorff's alpha"): _(
        "How far raters agree. At 1 they always do, and at 0 no more often than they would by chance."
    ),
    _("Curation"): _("Cleaning or rebalancing data in recorded steps, before a model learns from it."),
    _("Baseline"): _("The cases on which a release was tested. Cases in service are compared with them."),
    _("Batch|batches"): _("One delivery of the decisions that a system made in service."),
    _("Drift|drifted"): _(
        "A change in the cases that a system sees, or in what it decides, since it was tested. It is a "
        "reason to look, and does not by itself show that anyone was wronged."
    ),
    _("Shadowing|shadowed"): _(
        "Trying a new model on the real cases, beside the one in service, without acting on what it decides."
    ),
}

_METRICS = {
    _("Demographic parity"): _("Asks whether each group gets the favourable decision equally often."),
    _("Impact ratio"): _(
        "How often the least favoured group gets the favourable decision, divided by how often the most "
        "favoured does. At 1 they are level."
    ),
    _("Ratio of harmful decisions"): _(
        "How often the worst-off group is refused or flagged, divided by how often the best-off is. At 1 "
        "they are level."
    ),
    _("Parity of harms that prove wrong"): _(
        "Asks whether a refusal or a flag proves wrong equally often in each group."
    ),
    _("Gap in unanswered cases"): _("Asks whether the system fails to answer equally often in each group."),
    _("Difference in means|ratio of means"): _(
        "Compares the groups' averages, by taking one from the other or by dividing them."
    ),
    _("Dependence on the template"): _(
        "Asks how much the results change with the way in which the test cases are worded."
    ),
    _("Regression of a group"): _("How much worse a group's results have become since an earlier version."),
    _("Users not covered"): _(
        "The share of your users who belong to groups that the test left out, or had too few of."
    ),
    _("Parity in the top places|ratio in the top places"): _(
        "Asks whether each group's members reach the top of a ranking equally often."
    ),
    _("Equal selection"): _("Asks whether the same number of people is chosen from each group."),
    _("Conditional parity"): _(
        "Asks whether groups get the favourable decision equally often, among people who are alike in the "
        "legitimate factors."
    ),
    _("Equal opportunity"): _(
        "Asks whether people who merited the favourable decision are refused equally often in each group."
    ),
    _("Equalized odds"): _(
        "Asks whether each mistake, a wrong refusal and a wrong acceptance, is as common in every group."
    ),
    _("Wrongful favour"): _("Accepting or clearing somebody whose outcome was unfavourable."),
    _("Wrongful harm"): _("Refusing or flagging somebody whose outcome was favourable."),
    _("Predictive parity"): _("Asks whether a favourable decision proves right equally often in each group."),
    _("Conditional use accuracy"): _(
        "Asks whether a yes proves right equally often in each group, and whether a no does too."
    ),
    _("Accuracy parity"): _("Asks whether decisions prove right equally often in each group."),
    _("Calibration"): _("Asks whether the same score means the same real chance in each group."),
    _("Balance for the favourable class|balance for the unfavourable class"): _(
        "Asks whether people with the same outcome got the same average score in each group."
    ),
    _("Standardised difference"): _(
        "The gap between two groups' averages, divided by how much the values usually vary."
    ),
    _("Ratio of actual to expected"): _(
        "Compares the groups by what really happened over what the system gave, such as claims over premiums."
    ),
    _("Ratio of errors"): _("Compares the groups by how far the system's numbers miss, on average."),
    _("Actual over expected"): _(
        "What really happened, divided by what the system gave. For insurance, it is claims over premiums."
    ),
    _("Mean absolute error"): _("How far the system's numbers are from what really happened, on average."),
    _("Root mean squared error"): _(
        "How far the system's numbers are from what really happened, with large misses counting for more."
    ),
    _("Counterfactual difference"): _(
        "How much the result changes when a case stays the same and only the person's group is swapped."
    ),
    _("Ratio of exposure"): _(
        "Compares how prominently a ranking shows each group, counting high places for more than low ones."
    ),
}


@dataclass(frozen=True)
class Term:
    spellings: tuple[str, ...]
    meaning: str

    @property
    def name(self) -> str:
        return self.spellings[0]


def _terms(entries: dict[str, str]) -> list[Term]:
    terms = [Term(tuple(gettext(names).split("|")), gettext(meaning)) for names, meaning in entries.items()]
    return sorted(terms, key=lambda term: term.name.lower())


def by_subject() -> dict[str, list[Term]]:
    return {
        gettext("The law"): _terms(_LAW),
        gettext("Phases and records"): _terms(_PROCESS),
        gettext("Testing and monitoring"): _terms(_TESTING),
        gettext("Ways to compare groups"): _terms(_METRICS),
    }


def used_in(text: str) -> list[Term]:
    terms = _terms(_LAW | _PROCESS | _TESTING | _METRICS)
    by_spelling = {spelling.lower(): term for term in terms for spelling in term.spellings}
    longest_first = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    spellings = re.findall(rf"(?<![\w-])({longest_first})s?(?![\w-])", " ".join(text.lower().split()))
    found = {by_spelling[spelling] for spelling in spellings}
    return [term for term in terms if term in found]
