"""The `talentflow` command. It wires up the web and worker processes."""
