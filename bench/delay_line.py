"""Usage: delay_line.py MILLISECONDS

Makes the network devices "near" and "far". Each packet that enters one leaves the other that much later, so TCP
itself sees the delay, as under netem, which many small kernels lack. The devices last as long as this process.
"""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque

TUNSETIFF = 0x400454CA
IFF_TUN = 0x0001
IFF_NO_PI = 0x1000
PACKET_BYTES = 65536


def make_device(name: str) -> int:
    descriptor = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(descriptor, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TUN | IFF_NO_PI))
    return descriptor


def main(delay_seconds: float) -> None:
    near, far = make_device("near"), make_device("far")
    under_way: deque[tuple[float, int, bytes]] = deque()
    while True:
        wait = max(0.0, under_way[0][0] - time.monotonic()) if under_way else None
        for device in select.select([near, far], [], [], wait)[0]:
            try:
                while True:
                    packet = os.read(device, PACKET_BYTES)
                    under_way.append((time.monotonic() + delay_seconds, far if device == near else near, packet))
            except BlockingIOError:
                pass
        while under_way and under_way[0][0] <= time.monotonic():
            _, device, packet = under_way.popleft()
            try:
                os.write(device, packet)
            except OSError:
                pass  # A device that is down drops its packets.


if __name__ == "__main__":
    main(float(sys.argv[1]) / 1000)
