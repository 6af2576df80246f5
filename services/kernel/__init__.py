"""What every module is written with: commands, their context, permissions, errors and the queue."""
