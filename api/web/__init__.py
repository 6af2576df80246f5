"""What a browser sees: sign-in, the assistant, the widget's frame, forms and pages."""
