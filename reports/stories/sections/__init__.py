"""Sentences, tables and charts that several stories share."""
