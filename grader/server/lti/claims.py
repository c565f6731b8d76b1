"""The names that the LTI specifications give to claims and scopes."""

_SPEC = "https://purl.imsglobal.org/spec"

CONTEXT = f"{_SPEC}/lti/claim/context"
CUSTOM = f"{_SPEC}/lti/claim/custom"
DEPLOYMENT = f"{_SPEC}/lti/claim/deployment_id"
EXTENSION = f"{_SPEC}/lti/claim/ext"
LIS = f"{_SPEC}/lti/claim/lis"
MESSAGE_TYPE = f"{_SPEC}/lti/claim/message_type"
ROLES = f"{_SPEC}/lti/claim/roles"
DEEP_LINKING = f"{_SPEC}/lti-dl/claim/deep_linking_settings"
GRADES = f"{_SPEC}/lti-ags/claim/endpoint"
MEMBERS = f"{_SPEC}/lti-nrps/claim/namesroleservice"
TOOL_CONFIGURATION = f"{_SPEC}/lti-tool-configuration"

SCOPES = [
    f"{_SPEC}/lti-ags/scope/lineitem",
    f"{_SPEC}/lti-ags/scope/lineitem.readonly",
    f"{_SPEC}/lti-ags/scope/score",
    f"{_SPEC}/lti-nrps/scope/contextmembership.readonly",
]
