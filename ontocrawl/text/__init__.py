"""Text as comparable words, and WordNet. Every stage that matches a term against text goes through here."""
