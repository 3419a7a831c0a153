#!/bin/sh
# Prints what a network camera sees, as JSON Lines, and connects again if it drops: rtsp.sh rtsp://HOST/PATH [MODEL]
exec subcat detect --track --model="${2:-person}" -- "${1:?name a stream}"
