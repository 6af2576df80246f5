MAYA = "(SELECT id FROM app.app_user WHERE email = 'maya@example.com')"
JONAS = MAYA.replace("maya", "jonas")
AS_MAYA = f"SELECT set_config('app.actor_user_id', {MAYA}::text, true)"
