"""What the commands print. A plain string is never read as markup."""
