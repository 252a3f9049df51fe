"""Makes a release's database passwords, once. Usage: NAMESPACE SECRET, inside a pod.

Helm does not own the Secret, so like the volume that it opens it outlasts an uninstall.
"""

import secrets
import sys
from http import HTTPStatus

from kubernetes import client, config


def main(namespace: str, name: str) -> None:
    config.load_incluster_config()
    secret = client.V1Secret(
        metadata=client.V1ObjectMeta(name=name, labels={"app.kubernetes.io/part-of": "iosweep"}),
        string_data={key: secrets.token_hex(24) for key in ("password", "reader-password")},
    )
    try:
        client.CoreV1Api().create_namespaced_secret(namespace, secret, _request_timeout=30)
    except client.ApiException as error:
        if error.status != HTTPStatus.CONFLICT:
            sys.exit(f"Cannot make the Secret {name}: {error.status} {error.reason}")


if __name__ == "__main__":
    main(*sys.argv[1:])
