"""A game in progress for a person: menus, mending, counting and saving, with no terminal in it.

Private: its modules may change in any release.
"""
