import json

import requests


def test_the_double_answers_every_recorded_exchange_as_the_real_server_did(double, shared):
    exchanges = json.loads((shared / "reference/aiod/exchanges.json").read_text())["exchanges"]
    double.holder_of = {
        "owner": "alice",
        "another": "other",
        "reviewer": "reviewer",
        "connector": "connector",
    }.get
    ours = {}

    def translated(value):
        text = json.dumps(value)
        for recorded, own in ours.items():
            text = text.replace(recorded, own)
        return json.loads(text)

    def ask(each):
        headers = (
            {} if each["caller"] == "anonymous" else {"Authorization": f"Bearer {each['caller'].split()[0]}"}
        )
        url = double.url + translated(each["path"])
        return requests.request(
            each["method"], url, json=translated(each["request"]), headers=headers, timeout=30
        )

    submit = next(each for each in exchanges if each["case"] == "submit")
    for each in exchanges:
        if each["case"] in ("reject", "accept"):
            # The recording leaves out these two submissions.
            ask(submit)
        reply = ask(each)
        assert reply.status_code == each["status"], each["case"]
        found, recorded = reply.json(), translated(each["response"])
        if each["status"] != 200:
            assert (found.keys(), type(found["detail"])) == (recorded.keys(), type(recorded["detail"]))
        elif isinstance(recorded, dict) and list(recorded) == ["identifier"]:
            ours[recorded["identifier"]] = found["identifier"]
            assert found["identifier"][:-24] == recorded["identifier"][:-24]
        elif isinstance(recorded, dict) and "aiod_entry" in recorded:
            recorded["keyword"].sort()
            assert found == recorded | {"aiod_entry": {"status": recorded["aiod_entry"]["status"]}}, each[
                "case"
            ]
        elif isinstance(recorded, dict) and "reviews" in recorded:
            assert found["reviews"][0].items() <= recorded["reviews"][0].items()
        elif isinstance(recorded, dict) and "decision" in recorded:
            assert found["decision"] == recorded["decision"]
        else:
            assert found == recorded, each["case"]
    assert len(exchanges) == 56
