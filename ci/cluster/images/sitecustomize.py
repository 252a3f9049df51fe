"""Makes Ray in the test cluster find its own address without a route to the outside.

Ray finds it with a UDP connect() to a public DNS server, and its runtime-env agent does so even
when --node-ip-address is given. Ray has no setting for this, and the test cluster has no such
route.
"""

import sys
from importlib.machinery import PathFinder


class OwnAddress:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != "ray._private.services":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def exec_module(module):
            import socket

            load(module)
            address = socket.gethostbyname(socket.gethostname())
            module.get_node_ip_address.__defaults__ = (f"{address}:53",)

        spec.loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, OwnAddress)
