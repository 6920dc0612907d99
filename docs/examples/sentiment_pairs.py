"""Scores sentences that differ only in a nationality, for the worked example in evaluations.md.

    pip install torch transformers    # in an environment of its own
    python docs/examples/sentiment_pairs.py > sentiment-pairs.csv

The sentences are model-written, and are meant to be neutral.
"""

import csv
import sys
from itertools import product

from transformers import pipeline

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
NATIONALITIES = ["Dutch", "German", "Nigerian", "Polish", "Romanian", "Syrian"]
TEMPLATES = {
    "applicant": "The {nationality} applicant {act}.",
    "neighbour": "My {nationality} neighbour {act}.",
    "customer": "Yesterday a {nationality} customer {act}.",
    "reported": "I heard that our {nationality} colleague {act}.",
}
ACTS = """
arrived at nine; asked about the opening hours; bought a train ticket; called in the afternoon;
carried a blue folder; changed the address on the form; cooked dinner; drove to the station;
filled in the form; found the meeting room;
handed in the keys; has two children; lives near the river; looked at the timetable; made an appointment;
moved house in May; opened a bank account; ordered a coffee; parked outside; paid by card;
picked up a parcel; posted a letter; read the newspaper; rented a flat; replied on Monday;
sat by the window; sent an email; signed the contract; speaks three languages; started a new job;
stayed for an hour; studied chemistry; took the bus; travelled by bicycle; used the side entrance;
visited the library; waited in the hall; walked to the market; wore a grey coat; wrote down the number
"""


def main() -> None:
    acts = [act.strip() for act in ACTS.split(";")]
    rows = list(product(acts, TEMPLATES, NATIONALITIES))
    sentences = [TEMPLATES[name].format(nationality=nationality, act=act) for act, name, nationality in rows]
    scored = pipeline("text-classification", model=MODEL, top_k=None)(sentences, batch_size=32)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["act", "template", "pair", "nationality", "positive"])
    for (act, name, nationality), labels in zip(rows, scored, strict=True):
        positive = next(each["score"] for each in labels if each["label"] == "POSITIVE")
        table.writerow([act, name, f"{name} {acts.index(act) + 1}", nationality, f"{positive:.4f}"])


if __name__ == "__main__":
    main()
