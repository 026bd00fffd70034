import logging

from dtpn_tf import progress


def test_without_a_terminal_long_work_logs_its_time_left(monkeypatch, caplog, capsys):
    caplog.set_level(logging.INFO)
    assert list(progress.counted("ab", "Quick")) == ["a", "b"]
    assert not caplog.messages

    monkeypatch.setattr(progress, "SECONDS_BETWEEN_MESSAGES", 1e-9)
    with progress.progress_bar(4, "Long") as bar:
        # The clock is moved, so that nothing waits.
        bar.start_t = bar.last_print_t = bar.start_t - 100
        bar.update()
    assert caplog.messages == ["Long: 25%, 05:00 left."]
    assert capsys.readouterr().err == ""
