"""Instructors' tools: batch grading, verification, mutation, scaffolding and export."""
