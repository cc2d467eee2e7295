# Built on first use. BASE is any image with a shell and Python 3.11 or later as python3.
ARG BASE=python:3.12-slim
FROM ${BASE}

# A base that already holds the packages builds with no network.
COPY packages.txt /opt/packages.txt
RUN python3 -c "import gymnasium, numpy, pytest, scipy" 2>/dev/null \
    || python3 -m pip install --no-cache-dir -r /opt/packages.txt

# runc gives a tmpfs the mode of the folder that it covers, whatever mode is asked for.
RUN python3 -c "import os; os.makedirs('/work', exist_ok=True); os.chmod('/work', 0o1777)"

COPY inside /opt/sandbox/inside
USER 65534:65534
ENTRYPOINT ["python3"]
