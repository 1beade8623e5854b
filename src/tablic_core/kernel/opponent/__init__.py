"""How the other seats play, and what their moves tell about their hands."""
