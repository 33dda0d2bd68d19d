"""From runs to failures: attribution, cost, backtest and drift."""
