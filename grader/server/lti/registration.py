"""How we describe ourselves to an LMS: by dynamic registration, and as Canvas's JSON."""

from typing import Any
from urllib.parse import urlsplit

import requests
from pylti1p3.dynamic_registration import DynamicRegistration

from grader.server.errors import Refusal
from grader.server.lti import claims, keys, platforms, tickets
from grader.server.lti.client import Session, lms_faults
from grader.server.lti.platforms import Platform
from grader.server.storage.database import Database

NAME = "Replay Lab"
DESCRIPTION = "Graded coding exercises"
CUSTOM = {
    "login": "$User.username",
    "canvas_id": "$Canvas.user.id",
    "sections": "$com.instructure.User.sectionNames",
}
"""An LMS that does not know one of these variables sends it back as it is."""
_PLACEMENTS = {
    "LtiDeepLinkingRequest": ["assignment_selection", "link_selection"],
    "LtiResourceLinkRequest": ["course_navigation"],
}


def invitation(database: Database, site: str) -> str:
    """An address that registers one LMS. Handing it out is the approval."""
    with database.write_alone() as connection:
        keys.ensure(connection)
        return f"{site}/lti/register/{tickets.issue(connection, 'invitation', {})}"


def register(database: Database, site: str, secret: str, configuration_url: str, token: str | None) -> None:
    expired = Refusal(
        "This registration address has been used, or is over a week old. Ask for a new one.", 403
    )
    with database.read() as connection:
        if tickets.read(connection, "invitation", secret) is None:
            raise expired
    if not configuration_url:
        raise Refusal("Paste this address into the LMS's dynamic registration. It does nothing in a browser.")
    platforms.check_address(configuration_url)
    with lms_faults():
        platform: Any = _Registration(site, configuration_url, token).register()
    with database.write_alone() as connection:
        if tickets.use(connection, "invitation", secret) is None:
            raise expired
        platforms.approve(connection, None, platform)


def canvas_json(site: str) -> dict[str, Any]:
    placements = [
        {"placement": name, "message_type": kind, "target_link_uri": f"{site}/lti/launch", "text": NAME}
        for kind, names in _PLACEMENTS.items()
        for name in names
    ]
    canvas = {
        "platform": "canvas.instructure.com",
        "domain": urlsplit(site).netloc,
        "privacy_level": "public",
    }
    return {
        "title": NAME,
        "description": DESCRIPTION,
        "oidc_initiation_url": f"{site}/lti/login",
        "target_link_uri": f"{site}/lti/launch",
        "public_jwk_url": f"{site}/lti/keys",
        "scopes": claims.SCOPES,
        "custom_fields": CUSTOM,
        "extensions": [canvas | {"settings": {"text": NAME, "placements": placements}}],
    }


class _Registration(DynamicRegistration):
    def __init__(self, site: str, configuration_url: str, token: str | None) -> None:
        self._site, self._configuration_url, self._token = site, configuration_url, token

    def get_request_session(self) -> requests.Session:
        session = Session()
        if self._token:  # Canvas wants it for the configuration too.
            session.headers["Authorization"] = f"Bearer {self._token}"
        return session

    def get_openid_configuration_endpoint(self) -> str:
        return self._configuration_url

    def get_registration_token(self) -> Any:
        return self._token

    def get_openid_configuration(self) -> dict[str, Any]:
        configuration = super().get_openid_configuration()
        platforms.check_address(configuration["registration_endpoint"])
        return configuration

    def lti_registration_data(self) -> dict[str, Any]:
        launch = f"{self._site}/lti/launch"
        messages = [
            {"type": kind, "target_link_uri": launch, "label": NAME, "placements": names}
            for kind, names in _PLACEMENTS.items()
        ]
        return {
            "application_type": "web",
            "response_types": self.response_types,
            "grant_types": self.grant_types,
            "token_endpoint_auth_method": "private_key_jwt",
            "client_name": NAME,
            "initiate_login_uri": f"{self._site}/lti/login",
            "redirect_uris": [launch],
            "jwks_uri": f"{self._site}/lti/keys",
            "logo_uri": f"{self._site}/icon.svg",
            "scope": " ".join(claims.SCOPES),
            claims.TOOL_CONFIGURATION: {
                "domain": urlsplit(self._site).netloc,
                "target_link_uri": launch,
                "description": DESCRIPTION,
                "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
                "custom_parameters": CUSTOM,
                "messages": messages,
                "https://canvas.instructure.com/lti/privacy_level": "public",
            },
        }

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> Platform:
        names = ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")
        issuer, *addresses = (str(openid_configuration[name]) for name in names)
        # Canvas gives a bare host name here, and takes the token's address as the audience.
        audience = str(openid_configuration.get("authorization_server", ""))
        deployment = str(openid_registration[claims.TOOL_CONFIGURATION].get("deployment_id") or "")
        # Canvas goes on to make a deployment for each course or account that installs the tool.
        is_canvas = "instructure.com" in issuer
        client = str(openid_registration["client_id"])
        return Platform._make(
            [issuer, client, *addresses, "" if is_canvas else deployment, audience * ("://" in audience)]
        )
