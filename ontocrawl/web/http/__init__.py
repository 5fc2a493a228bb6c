"""One HTTP exchange, and the rules around it: politeness, cookies, proxies, redirects and the address guard."""
