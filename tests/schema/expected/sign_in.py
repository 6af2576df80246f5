DELETE = "app.rate_limit"
