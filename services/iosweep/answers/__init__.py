"""Direct answers: which axis matters, where two options cross, and what to buy.

Each module named after a command turns a question into a document. The document is printed as
JSON, stored, and laid out for people by `iosweep.analysis.answer_tables`.
"""
