INSERT = "app.new_applicant app.notification_preference app.teams_chat app.teams_pace app.teams_turn"
DELETE = "app.new_applicant app.teams_chat app.teams_pace app.teams_turn"
UPDATE = {
    "app.notification": "count due_at attempts sent_by",
    "app.notification_preference": "modes digest_at agenda_at quiet_from quiet_until quiet_weekends time_zone",
    "app.teams_chat": "address",
    "app.teams_claim": "holder",
    "app.teams_pace": "sent_at",
    "app.teams_turn": "delivery attempts is_overtaken due_at",
}
