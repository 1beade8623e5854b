"""The model of a game in progress, dealt or followed, gaps included. `record` is its text form.

Private: its modules may change in any release.
"""
