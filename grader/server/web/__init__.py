"""HTTP: the API, the students' site and the classroom's pages."""
