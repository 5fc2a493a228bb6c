"""The SPARQL endpoint and the web page."""
