"""The stages that applications pass through and the rules for moving between them, by job and as templates."""
