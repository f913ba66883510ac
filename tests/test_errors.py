import logging

import pytest

from para_bot.errors import PageError, ServiceError, passing_over_page


def test_a_bug_in_a_step_that_can_do_without_the_page_is_logged(monkeypatch, caplog):
    monkeypatch.setattr(logging.getLogger("para_bot.errors"), "handlers", [caplog.handler])
    with passing_over_page():
        {}["title"]
    assert "KeyError" in caplog.text
    assert "That is a bug" in caplog.text


def test_such_a_bug_fails_any_other_test():
    with pytest.raises(pytest.fail.Exception, match="KeyError"), passing_over_page():
        {}["title"]


def test_a_bad_page_is_passed_over_and_a_failing_server_is_not(caplog):
    with passing_over_page():
        raise PageError("it is not UTF-8")
    assert not caplog.text
    with pytest.raises(ServiceError), passing_over_page():
        raise ServiceError("git failed")
