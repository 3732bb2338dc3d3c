FROM python:3.11-slim-bookworm AS build
# pyvinecopulib has Linux wheels for x86-64 only, and is compiled elsewhere, as on ARM.
# It needs Boost 1.75, and this Debian's default is 1.74.
RUN if [ "$(dpkg --print-architecture)" != amd64 ]; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends g++ libboost1.81-dev libeigen3-dev; \
    fi
# Each compiler takes gigabytes of memory.
ENV CMAKE_BUILD_PARALLEL_LEVEL=1
WORKDIR /source
COPY pyproject.toml constraints.txt package.json package-lock.json .npmrc README.md ./
COPY scripts/build_hook.py scripts/
COPY app app
COPY migrations migrations
COPY static static
COPY templates templates
RUN python -m venv /opt/calibrant \
    && /opt/calibrant/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home calibrant \
    && install --directory --owner calibrant --mode 700 /data
COPY --from=build /opt/calibrant /opt/calibrant
ENV PATH=/opt/calibrant/bin:$PATH CALIBRANT_DATA_DIR=/data
USER calibrant
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["calibrant", "serve", "--host", "0.0.0.0"]
