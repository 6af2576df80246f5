"""One person applying for one job: its stage, its outcome and its history."""
