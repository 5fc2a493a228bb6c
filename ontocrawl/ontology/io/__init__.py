"""Reading and writing ontology files, in each syntax that Protégé saves."""
