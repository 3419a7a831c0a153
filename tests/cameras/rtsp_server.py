#!/usr/bin/python3
"""A camera on loopback, with sound, that asks for a password: rtsp_server.py PORT PASSWORD PICTURE [udp | tls]

The picture crosses a grey frame from left to right every PERIOD seconds by
the clock, so a server that is started again shows what a camera would.
"""

import sys
import time

import gi
import numpy as np
from PIL import Image

gi.require_version("Gst", "1.0")
gi.require_version("GstRtsp", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import Gio, GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

WIDTH, HEIGHT = 240, 128
PERIOD = 4.0  # The object is in the middle at each multiple.
SPEED = 100
LAUNCH = (
    f"appsrc name=frames is-live=true do-timestamp=true format=time caps=video/x-raw,format=RGB,width={WIDTH},"
    f"height={HEIGHT},framerate=10/1 ! videoconvert ! video/x-raw,format=I420 ! x264enc tune=zerolatency "
    "speed-preset=ultrafast key-int-max=5 threads=1 ! rtph264pay name=pay0 config-interval=1 "
    "audiotestsrc is-live=true samplesperbuffer=800 ! audio/x-raw,rate=8000 ! alawenc ! rtppcmapay name=pay1"
)


def frame_of(thing):
    offset = (time.time() + PERIOD / 2) % PERIOD - PERIOD / 2
    frame = Image.new("RGB", (WIDTH, HEIGHT), (120, 120, 120))
    frame.paste(thing, (round(WIDTH / 2 + SPEED * offset) - thing.width // 2, (HEIGHT - thing.height) // 2))
    return Gst.Buffer.new_wrapped(np.asarray(frame).tobytes())


def main(port, password, picture, transport="any"):
    Gst.init(None)
    thing = Image.open(picture).convert("RGB")

    def feed(_factory, media):
        source = media.get_element().get_by_name("frames")
        GLib.timeout_add(100, lambda: source.emit("push-buffer", frame_of(thing)) is not None)

    factory = GstRtspServer.RTSPMediaFactory()
    factory.set_launch(LAUNCH)
    factory.set_shared(True)
    factory.connect("media-configure", feed)
    permissions = GstRtspServer.RTSPPermissions()
    token = GstRtspServer.RTSPToken()
    token.set_string("media.factory.role", "user")
    for right in "access", "construct":
        permissions.add_permission_for_role("user", f"media.factory.{right}", True)
    factory.set_permissions(permissions)
    auth = GstRtspServer.RTSPAuth()
    auth.add_basic(GstRtspServer.RTSPAuth.make_basic("user", password), token)
    if transport == "udp":
        factory.set_protocols(GstRtsp.RTSPLowerTrans.UDP)
    if transport == "tls":
        auth.set_tls_certificate(Gio.TlsCertificate.new_from_files("camera.pem", "camera.key"))
    server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
    server.set_auth(auth)
    server.get_mount_points().add_factory("/camera", factory)
    if not server.attach(None):
        sys.exit("the port is taken")
    print("ready", flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main(*sys.argv[1:])
