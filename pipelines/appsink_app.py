#!/usr/bin/python3
"""Reads results from an appsink's buffers and from the bus: appsink_app.py VIDEO [MODEL]"""

import itertools
import json
import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import Gst, GstVideo  # noqa: E402


def on_sample(sink: Gst.Element) -> Gst.FlowReturn:
    buffer = sink.emit("pull-sample").get_buffer()
    details = buffer.get_custom_meta("SubcatMeta").get_structure()
    for roi_id in itertools.count():
        roi = GstVideo.buffer_get_video_region_of_interest_meta_id(buffer, roi_id)
        if roi is None:
            break
        fields = details.get_value(f"object-{roi_id}")
        label, confidence = fields.get_value("label"), fields.get_value("confidence")
        sys.stdout.write(f"buffer: {label} {confidence:.2f} at {roi.x},{roi.y} {roi.w}x{roi.h}\n")
    return Gst.FlowReturn.OK


def main(video: str, model: str = "person") -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "filesrc name=file ! decodebin ! videoconvert ! subcatdetect name=detect"
        " ! appsink name=sink emit-signals=true sync=false"
    )
    pipeline.get_by_name("file").set_property("location", video)
    pipeline.get_by_name("detect").set_property("model", model)
    pipeline.get_by_name("sink").connect("new-sample", on_sample)
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while (message := pipeline.get_bus().timed_pop(Gst.CLOCK_TIME_NONE)).type != Gst.MessageType.EOS:
            if message.type == Gst.MessageType.ERROR:
                sys.exit(message.parse_error()[0].message)
            if message.has_name("subcat-objects"):
                record = json.loads(message.get_structure().get_value("json"))
                sys.stdout.write(f"bus: frame {record['frame']} has {len(record['objects'])} objects\n")
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
