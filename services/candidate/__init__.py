"""People, independent of any job."""
