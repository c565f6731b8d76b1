"""Loads and validates a course folder."""

from grader.course.files import CourseError
from grader.course.load import Course, builtin_root, load_course
from grader.course.problem import Mistake, Problem

__all__ = ["Course", "CourseError", "Mistake", "Problem", "builtin_root", "load_course"]
