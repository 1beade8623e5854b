"""The page, and the server that carries it and the protocol over HTTP.

Private: its modules may change in any release.
"""
