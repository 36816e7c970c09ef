#!/bin/sh
# comitup makes its hotspot's profile anew at each start, and leaves the details to NetworkManager.
# That allows the outdated TKIP, and asks for protected management frames, which the older Pi radios lack
# (raspberrypi/linux issue 7247). For some names it also picks channel 13, which many countries forbid.
# This makes the hotspot plain WPA2 on channel 6, and leaves every other network alone.
set -eu
for profile in $(nmcli --get-values UUID connection show); do
    address=$(nmcli --get-values ipv4.addresses connection show "$profile")
    if [ "$address" = 10.41.0.1/24 ]; then
        nmcli connection modify "$profile" wifi.band bg wifi.channel 6 \
            wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp wifi-sec.pmf disable
    fi
done
