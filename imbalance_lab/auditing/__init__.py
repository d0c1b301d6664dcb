"""Judge scores and flags against the truth, whichever model made them."""
