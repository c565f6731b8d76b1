"""The pages that students use: served by `grader serve`, written by `grader site`."""

from grader.site.markdown import render_markdown
from grader.site.resource import Resource
from grader.site.routes import Site, View

__all__ = ["Resource", "Site", "View", "render_markdown"]
