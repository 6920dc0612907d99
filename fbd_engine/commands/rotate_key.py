import argparse

from fbd_engine.commands import open_installation, require_installation


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd rotate-key",
        description="Replace the signing key. Whatever the old key signed goes on verifying.",
    )
    parser.add_argument("--reason", required=True, help="why, for the audit trail")
    options = parser.parse_args(argv)
    require_installation("Set FBD_DATA_DIR.")
    open_installation(keys_may_be_lost=True)
    from fbd_engine.services import signing_keys

    print(f"The new key's fingerprint is {signing_keys.rotate(actor=None, reason=options.reason)}")
    print("Give it to those who check your bundles, and make a new backup.")
    return 0
