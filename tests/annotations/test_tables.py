import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dtpn_tf import InputError, read_labels
from dtpn_tf.segments.events import Segment

HEADER = "video,start,end,label\n"
EXPECTED = {"one": (Segment(1.5, 62.5, "café"),), "two": ()}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return read_labels(tmp_path / "labels.csv", **options)

    return read


def segments(labels):
    return {name: video.segments for name, video in labels.videos.items()}


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "one,1.5,62.5,café\ntwo,,,\n",
        "Behaviour\tEnd Time (s)\tFile name\tSTART\r\ncafé\t62.5\tone.MP4\t1.5\r\n\t\ttwo.mov\r\n",
        "\ufeffclip;onset;offset;class\none;1,5;62,5;café\n;;;\n\ntwo;;;\n",
        'Labels of May, "final"\n\n' + HEADER + " one , 1.5 ,1:02.5, cafe\u0301 \ntwo,NA,NA,NA",
        HEADER + "C:\\films\\one.mp4,00:00:01.500,00:01:02.500,café\n" + HEADER + "two\n",
        "video,start_ms,Duration (s),label\none,1500,61,café\ntwo\n",
        HEADER + 'one,"1,5","62,5",café\ntwo\n',
    ],
)
def test_tables_as_people_save_them(read, text):
    assert segments(read(text)) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_what_excel_on_windows_saves(read, encoding):
    assert segments(read(HEADER + "one,1.5,62.5,café\ntwo\n", encoding)) == EXPECTED


def test_a_workbook_with_a_title_a_second_sheet_and_time_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("May")
    for row in [
        ["Title"],
        HEADER.split(","),
        ["one", 1.5, datetime.time(0, 1, 2, 500_000), "café"],
        ["two"],
    ]:
        sheet.append(row)
    book.save(tmp_path / "l.xlsx")
    assert segments(read_labels(tmp_path / "l.xlsx")) == EXPECTED
    book.copy_worksheet(sheet)
    book.save(tmp_path / "l.xlsx")
    with pytest.raises(InputError, match=r"--sheet.*May, May Copy"):
        read_labels(tmp_path / "l.xlsx")
    assert segments(read_labels(tmp_path / "l.xlsx", sheet="May")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "flag", "options", "end"),
    [
        ("file,ID,from,to,type\nx,v,0,2,a", "--columns video=", {"columns": {"video": "id"}}, 2),
        ("video,start,end,what\nv,0,2,a", "--columns label=", {"columns": {"label": "what"}}, 2),
        (HEADER + 'v,0,"1,234",a', "--decimal", {"decimal": "comma"}, 1.234),
        (HEADER + 'v,0,"1,234",a', "--decimal", {"decimal": "point"}, 1234),
        ("video,start_frame,end_frame,label\nv,0,50,a", "--label_fps", {"label_fps": 25}, 2),
        (
            "video,start,end,label,Rater\nv,0,2,a,A\nv,0,3,a,B\nv,x,,a,B",
            "--where",
            {"where": {"rater": ["A"]}},
            2,
        ),
    ],
)
def test_an_ambiguous_table_names_the_flag_that_settles_it(read, text, flag, options, end):
    with pytest.raises(InputError, match=flag):
        read(text)
    assert segments(read(text, **options)) == {"v": (Segment(0, end, "a"),)}


def test_all_bad_rows_come_in_one_message(read):
    text = HEADER + "v,2,1,a\nv,1,2,a\n\nv,soon,2,a\nv,1,inf,a\nv,1,2,\nv,1,5,2,5,a\nlost,3,NA,a\n"
    with pytest.raises(InputError, match=r"labels\.csv") as caught:
        read(text)
    rows = [line.split(":")[0].strip() for line in str(caught.value).splitlines()[1:]]
    assert rows == [f"row {number}" for number in (2, 5, 6, 7, 8, 9)]
    labels = read(text, skip_bad_rows=True)
    assert segments(labels) == {"v": (Segment(1, 2, "a"),)}
    assert "Bad rows left out: 6" in labels.notes[0]


def test_an_unclosed_quote_does_not_swallow_rows(read):
    with pytest.raises(InputError, match=r"line 2.*quote"):
        read(HEADER + 'v,1,2,"a\nv,3,4,b\nv,5,6,c\n')


def test_empty_spans_and_points(read):
    text = HEADER + "v,1,2,walk\nv,3,3,walk\nv,0.25,,peck\nv,6,6,nod\n"
    labels = read(text)
    assert segments(labels) == {"v": (Segment(1, 2, "walk"),)}
    assert labels.point_classes == {"peck", "nod"}
    assert labels.notes[0] == "Empty spans left out: 1."
    assert segments(read(text, point_seconds=1))["v"][::2] == ((0, 0.75, "peck"), (5.5, 6.5, "nod"))


def test_classes_subsets_subjects_and_groups(read):
    text = "video,start,end,label,Split,Subject,cage\n"
    text += "v,0,1,a,Train,m1,7\nv,1,2,a,,m2,7\nw,x,,b,VAL,m1,8"
    labels = read(text, classes=["a"], group="cage")
    facts = [(len(video.segments), video.subset, video.group) for video in labels.videos.values()]
    assert facts == [(2, "training", "7"), (0, "validation", "8")]
    assert "pooled: m1, m2" in labels.notes[0]
    with pytest.raises(InputError, match="has no class c"):
        read(text, classes=["c"])
    with pytest.raises(InputError, match="'v' has more than one subset"):
        read(text.replace("a,,", "a,test,"), classes=["a"])


def test_charades(read):
    text = 'id,subject,script,actions,length\nA1,S,"Sits, eats",c1 1.5 2;c2 0 9,8.5\nB2,S,x,,3\n'
    labels = read(text)
    assert segments(labels) == {"A1": ((0, 9, "c2"), (1.5, 2, "c1")), "B2": ()}
    assert labels.videos["A1"].duration == 8.5


words = st.text("abcé ;,\"'|", min_size=1, max_size=6).map(lambda text: f"x{text}x")
spans = st.tuples(words, st.integers(0, 10**7), st.integers(1, 10**5), words)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(spans, min_size=1, max_size=5),
    st.permutations(range(4)),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), (";", ".")]),
    st.booleans(),
)
def test_any_order_delimiter_and_way_of_writing_times(tmp_path_factory, rows, order, marks, clock):
    def written(milliseconds):
        minutes, rest = divmod(milliseconds, 60_000)
        text = f"{minutes}:{rest / 1000:06.3f}" if clock else f"{milliseconds / 1000:.3f}"
        return text.replace(".", marks[1])

    lines = [HEADER.strip().split(",")]
    lines += [
        [video, written(at), written(at + length), label] for video, at, length, label in rows
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=marks[0]).writerows([line[i] for i in order] for line in lines)
    path = tmp_path_factory.mktemp("table") / "labels.csv"
    path.write_bytes(text.getvalue().encode())
    found = [
        (name, round(1000 * row.start), round(1000 * (row.end - row.start)), row.label)
        for name, video in read_labels(path).videos.items()
        for row in video.segments
    ]
    assert sorted(found) == sorted(rows)


def test_results_saved_by_a_spreadsheet_with_decimal_commas_are_labels(read):
    labels = read("video;start;end;label;score\none;1,5;2,25;a;0,93\none;3;4;a;\n")
    assert labels.videos["one"].segments == (Segment(1.5, 2.25, "a"), Segment(3, 4, "a"))
