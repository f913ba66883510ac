from tests.pulls.conftest import gitea_project, github, model, pauses, project  # noqa: F401
