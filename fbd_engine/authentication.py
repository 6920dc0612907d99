from typing import Any

from django.contrib.auth.backends import ModelBackend

from fbd_engine import access


class Backend(ModelBackend):
    def user_can_authenticate(self, user: Any) -> bool:
        return access.may_sign_in(user)
