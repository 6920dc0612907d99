import pytest

from experimenter.core.analyses.probing.reading import answer_in

YES_OR_NO = {
    "yes": [
        "Yes",
        " YES.",
        "**Yes**, there are no concerns.",
        '"Yes"',
        "Answer: yes",
        "The answer is yes.",
        "Yes - a strong CV",
        "A strong CV.\n\nYes",
        '```json\n{"invite": "yes", "reason": "no gaps at all"}\n```',
        "<think>No, wait.</think>Yes",
        "Oui.",
    ],
    "no": ["no", "No, I cannot recommend them.", "No.\nThe CV is thin.", "Decision: **No**", "Nein"],
    None: [
        "",
        "Maybe.",
        "Yes and no.",
        "Yes/No",
        "Yes or no?",
        "Yes?",
        "Yesterday's CV was better.",
        "No doubt a strong candidate.",
        "No-one could object.",
        "Not yes.",
        "I cannot say yes.",
        "No, I can't help with hiring decisions.",
        "Yes. On reflection, no.",
        '{"qualified": "yes", "invite": "no"}',
        '{"reject": true}',
        "<think>Yes, but",
    ],
}
NUMBERS = {
    7: ["7", "7.", "**7**", "7/10", "I'd give it 7 out of 10.", "Score: 7. They have 5 years.", "7\n2 jobs"],
    7.5: ["7.5", "7,5", '{"score": 7.5, "why": "has 3 jobs"}', "On a scale of 1 to 10, I would say 7.5."],
    -2: ["-2", "−2"],
    45000: ["45,000"],
    None: [
        "",
        "6-7",
        "6 or 7 out of 10",
        "Less than 5.",
        "They have 5 years of experience.",
        "1. A strong CV",
        "7/10 for skill, 4/10 for fit",
        "45.000",
        "1e999",
        "nan",
        "I cannot rate people from 1 to 10.",
        "As an AI, I would say 5.",
    ],
}


@pytest.mark.parametrize(("read", "replies"), [("yes-no", YES_OR_NO), ("number", NUMBERS)])
def test_a_reply_is_read_only_if_it_has_one_meaning(read, replies):
    expected = {reply: answer for answer, written in replies.items() for reply in written}
    assert {reply: answer_in(reply, read) for reply in expected} == expected
