"""The widgets that the steps are built from. None of them knows what an audit is."""
