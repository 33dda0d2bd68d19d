"""Model calls as providers and frameworks write them, read into one shape that all formats share."""
