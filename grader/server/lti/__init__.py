"""LTI 1.3 Advantage: launches, deep links, the roster and marks, with one course of one LMS."""
