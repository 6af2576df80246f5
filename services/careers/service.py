from services.careers.acknowledging import acknowledge, allow_acknowledgements, record_answers

__all__ = ["acknowledge", "allow_acknowledgements", "record_answers"]
