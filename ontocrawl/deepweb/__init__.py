"""Using deep-web entries: `search` puts one question to all of them, and `surface` harvests what lies behind them."""
