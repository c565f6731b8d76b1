"""An LMS on loopback. lti1p3platform makes its launches, and checks our tokens, messages and requests.

That library has no web server, storage or dynamic registration, so those are written here.
"""

import html
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from pylti1p3.dynamic_registration import generate_key_pair

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ROLES = {
    "student": [f"{ROLE}#Learner", "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
    "assistant": [f"{ROLE}#Instructor", f"{ROLE}/Instructor#TeachingAssistant"],
    "instructor": [f"{ROLE}#Instructor"],
    "observer": [f"{ROLE}#Mentor"],
}
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
SUBMIT = "<script>document.forms[0].submit()</script>"


class Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, lms):
        tool = lms.tool
        self._registration = (
            Registration()
            .set_iss(lms.url)
            .set_client_id("client")
            .set_deployment_id("deployment")
            .set_oidc_login_url(tool["initiate_login_uri"])
            .set_launch_url(tool["redirect_uris"][0])
            .set_deeplink_launch_url(tool["redirect_uris"][0])
            .set_tool_key_set_url(tool["jwks_uri"])
            .set_platform_private_key(lms.keys[0])
            .set_platform_public_key(lms.keys[1])
        )

    def get_registration_by_params(self, **params):
        return self._registration


class Plain(Request):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Grades(AssignmentsGradesService):
    def find_lineitems(self, **filters):
        return {"content": list(self.lms.columns.values()), "has_next": False}

    def create_lineitem(self, creation_data):
        return self.lms.add_column(creation_data)

    def update_score(self, line_item_id, score):
        if line_item_id not in self.lms.columns:
            raise LineItemNotFoundException
        if score["userId"] not in self.lms.members:
            return UpdateScoreStatus.NOTAPPLIED
        earlier = self.lms.scores.setdefault((line_item_id, score["userId"]), [])
        if earlier and earlier[-1]["timestamp"] >= score["timestamp"]:
            return UpdateScoreStatus.OLD_TIMESTAMP
        earlier.append(score)
        return UpdateScoreStatus.SUCCESS

    find_lineitem = update_lineitem = delete_lineitem = get_results = None


class Members(NamesRoleProvisioningService):
    def get_member_data_page(self, page=1, limit=2):
        members = list(self.lms.members.values())
        return {
            "content": members[(page - 1) * limit : page * limit],
            "has_next": page * limit < len(members),
        }

    def get_context_by_id(self):
        return Context("sums", "Sums", "Sums 101")


class Lms:
    def __init__(self, url):
        self.url, self.keys, self.tool = url, generate_key_pair(2048), None
        self.members, self.columns, self.scores, self.links, self.launches = {}, {}, {}, [], []
        self.outage, self.refused = None, 0
        """While it is set, the status and headers that every request for a service gets."""

    def enrol(self, name, role, **more):
        details = {"name": name.title(), "email": f"{name}@example.edu", "roles": ROLES[role], **more}
        self.members[f"lms-{name}"] = {"user_id": f"lms-{name}", **details}

    def add_column(self, item):
        number = str(len(self.links) + len(self.scores) + 100 * len(self.columns))
        self.columns[number] = item | {"id": f"{self.url}/columns/{number}?type=1"}
        return self.columns[number]

    def marks(self, name):
        """By column's label, the newest."""
        found = (
            (column, self.scores.get((number, f"lms-{name}"))) for number, column in self.columns.items()
        )
        return {column["label"]: scores[-1].get("scoreGiven") for column, scores in found if scores}

    def start(self, name, **options):
        """The tool's address that begins a launch."""
        self.launches.append(options)
        login = Login(None, Configuration(lms=self))
        login.set_lti_message_hint(str(len(self.launches)))
        return login.initiate_login(f"lms-{name}")

    def launch(self, query):
        options, member = self.launches[int(query["lti_message_hint"]) - 1], self.members[query["login_hint"]]
        launch = Launch(Plain({"get_data": query}), Configuration(lms=self))
        launch.set_user_data(member["user_id"], member["roles"], member["name"], member["email"])
        launch.set_launch_context_claim(
            course := options.get("course", "sums"), context_title=f"{course} 101"
        )
        launch.set_resource_link_claim("link")
        link = options.get("link", {})
        launch.set_custom_parameters_claim({"login": "$User.username", **link.get("custom", {})})
        launch.set_ags(f"{self.url}/columns", link.get("column")).set_nrps(f"{self.url}/members?limit=2")
        if options.get("picks"):
            launch.set_dl(f"{self.url}/picked", accept_types={"ltiResourceLink"})
        launch.set_extra_claims(options.get("claims", {}))
        launch.set_id_token_expiration(options.get("seconds", 300))
        return launch.lti_launch()

    def answer(self, method, path, query, headers, body):
        """The status, the headers, and HTML or what goes as JSON."""
        form = dict(parse_qsl(body))
        if path == "/configuration":
            names = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
            found = {
                name: f"{self.url}/{end}"
                for name, end in (names | {"registration_endpoint": "register"}).items()
            }
            return 200, {}, found | {"issuer": self.url, TOOL.replace("tool", "platform"): {}}
        if path == "/register" and headers["Authorization"] == "Bearer once":
            self.tool = json.loads(body)
            return 200, {}, self.tool | {"client_id": "client", TOOL: {"deployment_id": "deployment"}}
        if path == "/frame":
            return 200, {}, f'<iframe width="900" height="600" src="{html.escape(query["src"])}"></iframe>'
        if path == "/auth":
            data = self.launch(query)
            fields = "".join(f'<input name="{name}" value="{data[name]}">' for name in ("state", "id_token"))
            return (
                200,
                {},
                f'<form method="post" action="{data["launch_url"]}">{fields}</form>{SUBMIT}',
            )
        if path == "/keys":
            return 200, {}, Configuration(lms=self).get_jwks()
        if path == "/picked":
            (link,) = Configuration(lms=self).validate_deeplinking_resp(form)
            column = (
                "lineItem" in link and self.add_column(link["lineItem"] | {"resourceLinkId": "link"})["id"]
            )
            self.links.append(link | {"column": column or None})
            return 200, {}, "Link added"
        return self._service(method, path, query, headers, body)

    def _service(self, method, path, query, headers, body):
        if self.outage:
            self.refused += 1
            return *self.outage, {}
        configuration = Configuration(lms=self)
        if path == "/token":
            return 200, {}, configuration.get_access_token(dict(parse_qsl(body)))
        numbers = {name: int(value) for name, value in query.items() if name != "type"}
        request = Plain(
            {"method": method, "headers": headers, "get_data": numbers, "json": json.loads(body or "0")}
        )
        grades = Grades(request, configuration, f"{self.url}/columns")
        members = Members(request, configuration, f"{self.url}/members")
        grades.lms = members.lms = self
        if path == "/members":
            result = members.handle_get_members().result
            return 200, {"Link": generate_next_link(result["next"])} if "next" in result else {}, result
        if path == "/columns" and method == "GET":
            return 200, {}, grades.handle_get_lineitems().result["content"]
        if path == "/columns":
            return 201, {}, grades.handle_create_lineitem().result
        if not path.endswith("/scores"):
            return 404, {}, {}
        done = grades.handle_update_score(path.split("/")[2])
        return done.code, {}, {"message": done.message}


@contextmanager
def running_lms():
    """At `localhost`, which is another site to a browser than the tool's 127.0.0.1."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            address, body = (
                urlsplit(self.path),
                self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(),
            )
            status, headers, content = lms.answer(
                self.command, address.path, dict(parse_qsl(address.query)), self.headers, body
            )
            self.send_response(status)
            for name, value in (
                headers | {"Content-Type": "text/html" if isinstance(content, str) else "application/json"}
            ).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

        do_GET = do_POST = respond

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        lms = Lms(f"http://localhost:{server.server_port}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lms
        server.shutdown()
