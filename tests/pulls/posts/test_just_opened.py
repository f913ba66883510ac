from tests.fakes.github import Hook, Refusal


def test_labels_and_reviewers_wait_until_github_knows_the_pull_request(project, github):
    project.configure(pull_request={"labels": ["translation"], "reviewers": ["ana"]})
    unknown = Refusal(422, "Validation Failed", "Could not resolve to a node with the global id of 'PR_kw1'.")
    for request in ("issues/1/labels", "pulls/1/requested_reviewers", "pulls/1/reviews"):
        github.hooks.append(Hook(f"POST /{request}", unknown, times=2))
    assert "warning" not in project.run().log
    pull = project.pull()
    assert (pull["labels"], pull["requested_reviewers"][0]["login"]) == ([{"name": "translation"}], "ana")
    assert len(project.reviews()) == 1
