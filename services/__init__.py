"""The service layer. In each module, `service.py` and `dto.py` are public and the rest is private."""
