UPDATE = {"app.stored_file": "scan_status threat"}

FORBIDDEN = [
    ("a quarantine has a reason", "user", "UPDATE app.stored_file SET scan_status = 'infected'", "check constraint"),
]
