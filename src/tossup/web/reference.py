"""The OpenAPI description, arranged for a page that needs no script from elsewhere."""

import json
from typing import Any


def groups(spec: dict[str, Any], address: str) -> dict[str, list[dict[str, Any]]]:
    """By tag: each operation with its fields and, where the schema has an example, a command."""
    found: dict[str, list[dict[str, Any]]] = {}
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            body = (
                operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
            )
            reference = body and body.get("anyOf", [body])[0]["$ref"].rpartition("/")[2]
            schema = spec["components"]["schemas"][reference] if reference else {}
            fields = {
                name: each.get("description", "") for name, each in schema.get("properties", {}).items()
            }
            fields |= {each["name"]: "" for each in operation.get("parameters", ()) if each["in"] == "query"}
            commands = [
                f"curl {address}{path} --json '{json.dumps(each)}'" for each in schema.get("examples", ())
            ]
            about = {
                "method": method.upper(),
                "path": path,
                "text": operation["description"].replace("`", ""),
            }
            found.setdefault(operation["tags"][0], []).append(
                about | {"fields": fields, "commands": commands}
            )
    return found
