"""The sign-in that begins a launch, and the checks of the token that ends it.

pylti1p3's launch keeps its state in a cookie and lets a nonce be used again, so the token is checked here.
"""

import secrets
import time
from typing import Any
from urllib.parse import urlencode

import jwt
from itsdangerous import BadData, URLSafeTimedSerializer
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from grader.server.errors import Refusal
from grader.server.lti import claims, platforms, tickets
from grader.server.lti.client import Session, lms_faults
from grader.server.lti.platforms import Platform
from grader.server.storage.database import Database

LOGIN_SECONDS = 600
CLOCK_SKEW_SECONDS = 60
KEYS_KEPT_SECONDS = 600
AGAIN = "Open Replay Lab from your course again."


class Launches:
    def __init__(self, database: Database, signing_key: str) -> None:
        self._database = database
        self._states = URLSafeTimedSerializer(signing_key, salt="lti")
        self._key_sets: dict[str, tuple[float, jwt.PyJWKSet]] = {}

    def begin(self, site: str, asked: dict[str, str], browser: str) -> str:
        """Where to send the browser. Anybody can ask, so nothing is stored: the state is signed."""
        with self._database.read() as connection:
            known = platforms.approved(connection)
        issuer, client = asked.get("iss"), asked.get("client_id")
        fitting = [
            n
            for n, each in known.items()
            if each.issuer == issuer and (client or each.client_id) == each.client_id
        ]
        if not fitting or "login_hint" not in asked:
            raise Refusal("This LMS has not been approved here. An instructor can do that, under LMS.", 403)
        platform, nonce = known[fitting[-1]], secrets.token_hex(24)
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": platform.client_id,
            "redirect_uri": f"{site}/lti/launch",
            "state": self._states.dumps([fitting[-1], nonce, browser]),
            "nonce": nonce,
        } | {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
        return platform.login_url + ("&" if "?" in platform.login_url else "?") + urlencode(query)

    def finish(self, state: str, token: str) -> tuple[int, dict[str, Any], str]:
        """The platform's number, the launch's claims, and what `begin` was given for the browser."""
        try:
            number, nonce, browser = self._states.loads(state, max_age=LOGIN_SECONDS)
        except BadData:
            raise Refusal(f"This launch did not begin here, or began too long ago. {AGAIN}", 403) from None
        with self._database.read() as connection:
            platform = platforms.approved(connection).get(number)
        try:
            if platform is None:
                raise LtiException("the LMS is no longer approved")
            launch = self._decoded(platform, token)
            _check(platform, launch, nonce)
        except (jwt.PyJWTError, LtiException, KeyError, AttributeError) as error:
            raise Refusal(f"The LMS's launch was refused: {error}. {AGAIN}", 403) from None
        with self._database.write_alone() as connection:
            if tickets.read(connection, "used login", nonce) is not None:
                raise Refusal(f"This launch's nonce has been used already. {AGAIN}", 403)
            tickets.issue(connection, "used login", {}, nonce)
        return number, launch, browser

    def _decoded(self, platform: Platform, token: str) -> dict[str, Any]:
        key = self._key(platform.keys_url, jwt.get_unverified_header(token).get("kid", ""))
        return jwt.decode(
            token,
            key.key,
            ["RS256", "RS384", "RS512"],
            options={"require": ["exp", "iat", "sub", "nonce"]},
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCK_SKEW_SECONDS,
        )

    def _key(self, url: str, key_id: str) -> jwt.PyJWK:
        """An unknown id may be a new key, so the set is fetched again, though not more than once a second."""
        fetched, found = self._key_sets.get(url, (0, None))
        age = time.monotonic() - fetched
        if (
            not found
            or age > KEYS_KEPT_SECONDS
            or (age > 1 and all(each.key_id != key_id for each in found.keys))
        ):
            with lms_faults(), Session() as session:
                found = jwt.PyJWKSet.from_dict(session.get(url).json())
            self._key_sets[url] = time.monotonic(), found
        return found[key_id]


def _check(platform: Platform, launch: dict[str, Any], nonce: str) -> None:
    has_other_audiences = isinstance(launch["aud"], list) and len(launch["aud"]) > 1
    if launch.get("azp", None if has_other_audiences else platform.client_id) != platform.client_id:
        raise LtiException("its audience is another tool")
    if launch["nonce"] != nonce:
        raise LtiException("its nonce is not this sign-in's")
    deployment = launch.get(claims.DEPLOYMENT)
    if not (deployment and isinstance(deployment, str)) or platform.deployment_id not in ("", deployment):
        raise LtiException(f"the deployment '{deployment}' is not the one that was approved")
    for validator in (ResourceMessageValidator(), DeepLinkMessageValidator()):
        if validator.can_validate(launch) and validator.validate(launch):
            return
    raise LtiException(f"it is a message of the kind '{launch.get(claims.MESSAGE_TYPE)}'")
