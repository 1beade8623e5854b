"""The `tablic` command. Private: its modules may change in any release."""
