"""The web app: pages and figures. It reads the store, and writes nothing."""
