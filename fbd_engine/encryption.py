"""Encrypts the secrets that are kept in the database or the bucket, under the installation's secret key."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def _cipher(purpose: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("fbd.encryption", purpose, algorithm="sha256").digest()))


def encrypt(text: str, *, purpose: str) -> str:
    return _cipher(purpose).encrypt(text.encode()).decode()


def decrypt(text: str, *, purpose: str) -> str | None:
    """None if the secret key or the purpose is another."""
    try:
        return _cipher(purpose).decrypt(text).decode()
    except InvalidToken:
        return None
