"""Outside places where people talk to TalentFlow. Each identifies the caller and draws the reply."""
