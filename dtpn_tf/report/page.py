"""The report's one page. It holds its own style, script and data, so it opens from disk."""

from typing import Any

import jinja2
import numpy as np

from dtpn_tf.evaluation import wording
from dtpn_tf.evaluation.scores import Evaluation
from dtpn_tf.evaluation.table import Table
from dtpn_tf.evaluation.tallies import Tally, tally
from dtpn_tf.report.analysis import analysis_of
from dtpn_tf.report.contents import Contents

SIGNATURE = '<meta name="generator" content="dtpn-tf">'


def page_html(
    contents: Contents,
    scores: Evaluation | None,
    title: str,
    notes: list[str],
    downloads: list[str],
) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("dtpn_tf.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": wording.percent, "seconds": wording.seconds}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    tallies = tally(contents.events, len(contents.videos), len(contents.classes))
    analysis = scores and analysis_of(scores)
    return templates.get_template("page.html").render(
        title=title,
        notes=notes,
        downloads=downloads,
        videos=len(contents.videos),
        minutes=sum(contents.durations) / 60,
        totals=_totals(contents.classes, tallies),
        scores=analysis,
        data=_data(contents, tallies, analysis["events"]["videos"] if analysis else {}),
    )


def _totals(classes: list[str], tallies: Tally) -> list[dict[str, Any]]:
    rows = []
    for number, name in enumerate(classes):
        count, seconds, mean, first = (column[:, number] for column in tallies)
        some, events = count > 0, int(count.sum())
        rows.append(
            {
                "name": name,
                "count": events,
                "videos": int(some.sum()),
                "seconds": float(seconds.sum()),
                "mean": float(mean[some] @ count[some]) / events if events else None,
                "first": float(first[some].mean()) if events else None,
            }
        )
    return rows


def _data(contents: Contents, tallies: Tally, errors: dict[str, Any]) -> dict[str, Any]:
    """What the script draws from. A video's rows lie flat in one list, which parses quickly."""

    def flat(table: Table, *more: np.ndarray) -> list[list[int]]:
        rows = np.column_stack([(1000 * table.spans).round(), table.labels, *more])
        whole = rows.clip(-1e15, 1e15).astype(np.int64)
        return [whole[part].ravel().tolist() for part in contents.rows_by_video(table)]

    def counted(video: int) -> dict[int, list[float]]:
        labels = np.flatnonzero(tallies.count[video])
        rows = np.column_stack([column[video, labels] for column in tallies]).round(2)
        return dict(zip(labels.tolist(), rows.tolist(), strict=True))

    # Rounded down, so that a score is at or above a step of the slider only if it truly is.
    thousandths = np.floor(1000 * contents.found.scores + 1e-9)
    found = flat(contents.found, thousandths, contents.found.confident)
    truth = flat(contents.truth)
    videos = [
        {
            "name": name,
            "duration": contents.durations[number],
            "source": contents.sources[number],
            "watched": contents.watched[number],
            "found": found[number],
            "truth": truth[number],
            "tallies": counted(number),
            "analysed": number < contents.analysed,
            "errors": errors.get(name),
        }
        for number, name in enumerate(contents.videos)
    ]
    scores = thousandths.min(initial=0) / 1000, thousandths.max(initial=1000) / 1000
    return {"classes": contents.classes, "videos": videos, "scoreRange": scores}
