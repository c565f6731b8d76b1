"""Writes the page's types from the server's OpenAPI document: `python -m scripts.api_types [--check]`.

The result is committed, since a wheel's front end is built where the server cannot be imported.
"""

import argparse
import json
import subprocess
from typing import Any

from grader.server.web.app import app_with_routes
from scripts.packages import ROOT, WEB

TARGET = WEB / "src" / "network" / "schema.ts"
BANNER = "/** The API's bodies. Do not edit: `make api-types` writes this from the OpenAPI document. */"


def typescript(document: dict[str, Any]) -> str:
    schemas = document["components"]["schemas"]
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            # The generator would make a named type of each title, and copy a type for each description of it.
            field.pop("title", None)
            if "$ref" in field:
                field.pop("description", None)
    root = {
        "title": "Schemas",
        "type": "object",
        "properties": {name: {"$ref": f"#/components/schemas/{name}"} for name in schemas},
        "required": list(schemas),
        "components": {"schemas": schemas},
    }
    source = _run(json.dumps(root), "json2ts", "--no-additionalProperties", "--bannerComment", BANNER)
    return _run(source, "biome", "format", "--stdin-file-path", str(TARGET))


def _run(text: str, tool: str, *arguments: str) -> str:
    command = [str(WEB / "node_modules" / ".bin" / tool), *arguments]
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", cwd=WEB, check=True)
    return done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the file is stale")
    check = parser.parse_args().check
    source = typescript(app_with_routes().openapi())
    if not check:
        TARGET.write_text(source, encoding="utf-8")
    elif source != TARGET.read_text(encoding="utf-8"):
        raise SystemExit(f"{TARGET.relative_to(ROOT)} does not match the API. Run `make api-types`.")


if __name__ == "__main__":
    main()
