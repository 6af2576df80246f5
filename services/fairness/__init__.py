"""Evidence that scores treat people alike: the test that every configuration must pass, and bias audits."""
