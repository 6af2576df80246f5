INSERT = "app.report_export app.report_schedule"
DELETE = "app.report_export"
UPDATE = {"app.report_schedule": "next_at"}

EXPORT = "INSERT INTO app.report_export (user_id, arguments, expires_at) VALUES (1, '{}', now())"

FORBIDDEN = [("report_export.by_a_person", "ai_agent", EXPORT, "Only a person can export data")]
