-- What has been acted on: activities, which Teams may deliver again, and buttons, which people may press twice.
CREATE TABLE app.teams_claim (
    digest     bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
GRANT INSERT, UPDATE (expires_at), DELETE ON app.teams_claim TO talentflow_app;
