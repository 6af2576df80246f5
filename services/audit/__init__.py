"""The audit trail: searching it, sealing it into a hash chain and verifying that chain."""
