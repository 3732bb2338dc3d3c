FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt package.json package-lock.json .npmrc README.md ./
COPY scripts/build_hook.py scripts/
COPY app app
COPY migrations migrations
COPY static static
COPY templates templates
RUN python -m venv /opt/calibrant \
    && /opt/calibrant/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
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
