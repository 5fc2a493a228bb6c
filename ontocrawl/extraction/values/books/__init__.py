"""The value types that only books have. An ontology asks for them by `oc:valueType "isbn"` and `"imprint"`."""
