INSERT = "ref.rejection_reason ref.source_channel"
UPDATE = {
    "app.company": "name colour logo",
    "ref.business_unit": "label is_retired",
    "ref.department": "label is_retired",
    "ref.rejection_reason": "label is_retired cooling_off_days",
    "ref.source_channel": "label is_retired",
}
