"""ELAN's .eaf documents, one a video."""

import datetime
import re
import urllib.parse
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.rows import Reading, Row, span_row
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.remote import url_of
from dtpn_tf.storage.text import read_limited

OWN_TYPE, ID_PROPERTY = "dtpn-tf", "dtpn-tf video"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, *parts: object) -> None:
        raise ElementTree.ParseError("it has a DOCTYPE, whose entities could fill the memory")


def read_elan(path: Path, options: LabelOptions) -> Reading:
    try:
        parser = ElementTree.XMLParser(target=_Builder())
        document = ElementTree.fromstring(read_limited(path).lstrip(), parser)
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: is not an ELAN document ({error}).") from error
    if document.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{path}: is not an ELAN document.")
    video, origin = _media(document, path)
    slots = {
        slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in document.iter("TIME_SLOT")
    }
    marks = {mark.get("ANNOTATION_ID"): mark for mark in document.iterfind("TIER/ANNOTATION/*")}

    def row_of(mark: Element) -> Row:
        place = f"annotation {mark.get('ANNOTATION_ID')}"
        label = mark.findtext("ANNOTATION_VALUE", "")
        # An annotation that refers to another takes its times, unless it is one part of several.
        for _ in range(len(tiers)):
            if mark.tag == "REF_ANNOTATION" and not mark.get("PREVIOUS_ANNOTATION"):
                mark = marks[mark.get("ANNOTATION_REF")]
        values = [slots.get(mark.get(f"TIME_SLOT_REF{i}")) for i in (1, 2)]
        if None in values:
            return Row(place, video, label=label, problem="is not aligned to times")
        return span_row(place, video, [(float(v or 0) + origin) / 1000 for v in values], label)

    tiers = {tier.attrib["TIER_ID"]: tier for tier in document.iter("TIER")}
    own = [name for name, tier in tiers.items() if tier.get("LINGUISTIC_TYPE_REF") == OWN_TYPE]
    offered = [name for name in tiers if len(tiers[name]) or name in options.tier]
    chosen = (
        offered
        if set(offered) <= set(own) and not options.tier
        else options.choose_tiers(offered, path)
    )
    rows = [row_of(mark) for name in chosen for mark in tiers[name].iterfind("ANNOTATION/*")]
    return Reading(rows or [Row("the header", video)])


def elan_text(video_id: str, events: Sequence[Detection], file: Path | None) -> str:
    """Annotations on one tier cannot overlap, so events take as many tiers as they need."""
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    schema = {
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
    }
    document = Element(
        "ANNOTATION_DOCUMENT", schema, AUTHOR="", DATE=now, FORMAT="3.0", VERSION="3.0"
    )
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if file:
        SubElement(
            header,
            "MEDIA_DESCRIPTOR",
            MEDIA_URL=url_of(file) or file.absolute().as_uri(),
            MIME_TYPE="video/*",
        )
    SubElement(header, "PROPERTY", NAME=ID_PROPERTY).text = video_id

    spans = sorted(
        (round(1000 * event.start), round(1000 * event.end), event.label) for event in events
    )
    # Each boundary gets a slot of its own, so that dragging one moves no other event's.
    boundaries = sorted((span[side], i, side) for i, span in enumerate(spans) for side in (0, 1))
    slots: dict[tuple[int, int], str] = {}
    order = SubElement(document, "TIME_ORDER")
    for time, i, side in boundaries:
        slots[i, side] = f"ts{len(slots) + 1}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slots[i, side], TIME_VALUE=str(time))

    def new_tier() -> Element:
        return SubElement(
            document, "TIER", LINGUISTIC_TYPE_REF=OWN_TYPE, TIER_ID=f"events {len(free_from) + 1}"
        )

    free_from: dict[Element, int] = {}
    free_from[new_tier()] = 0
    for i, (start, end, label) in enumerate(spans):
        free = [tier for tier, time in free_from.items() if time <= start]
        tier = free[0] if free else new_tier()
        free_from[tier] = end
        references = {"TIME_SLOT_REF1": slots[i, 0], "TIME_SLOT_REF2": slots[i, 1]}
        mark = SubElement(
            SubElement(tier, "ANNOTATION"),
            "ALIGNABLE_ANNOTATION",
            references,
            ANNOTATION_ID=f"a{i + 1}",
        )
        SubElement(mark, "ANNOTATION_VALUE").text = label
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=OWN_TYPE, TIME_ALIGNABLE="true")
    ElementTree.indent(document)
    text = NOT_XML.sub("\ufffd", ElementTree.tostring(document, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _media(document: Element, path: Path) -> tuple[str, float]:
    """The video's name, and the milliseconds into it at which the document's clock starts."""
    media = sorted(
        document.iter("MEDIA_DESCRIPTOR"), key=lambda m: m.get("MIME_TYPE", "").startswith("audio")
    )
    own_id = document.findtext(f"HEADER/PROPERTY[@NAME='{ID_PROPERTY}']")
    if not media:
        return own_id or path.stem, 0
    address = urllib.parse.unquote(media[0].get("MEDIA_URL", "")).replace("\\", "/")
    # A sound file stands for the video of the same name.
    name = f"{PurePosixPath(address).with_suffix('')}.mp4" if address else path.stem
    return own_id or name, float(media[0].get("TIME_ORIGIN") or 0)
