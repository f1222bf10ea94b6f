"""Starts the installed demo outside the checkout, and fetches a page and its stylesheet."""

import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
command = [Path(sys.executable).with_name("careportal"), "demo", "--port", str(port)]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
    try:
        link = next(found[0] for line in demo.stdout for found in [re.search(r"http://\S+", line)] if found)
        page = urlopen(link, timeout=30).read().decode()
        stylesheet = re.search(r'href="(/static/[^"]+\.css)"', page)[1]
        assert urlopen(f"http://127.0.0.1:{port}{stylesheet}", timeout=30).read()
    finally:
        demo.terminate()
print("The installed demo runs.")
