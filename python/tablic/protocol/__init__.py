"""The requests and replies of docs/protocol.md, with no stream in them, so that any transport can carry them.

Private: its modules may change in any release.
"""
