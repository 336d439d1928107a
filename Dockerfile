FROM python:3.11-slim-bookworm AS build

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/footnote/bin:$PATH
WORKDIR /source
COPY constraints.txt .
RUN python -m venv /opt/footnote \
    && pip install --constraint constraints.txt --no-deps \
       --index-url https://download.pytorch.org/whl/cpu torch
COPY . .
RUN pip install --constraint constraints.txt .

FROM python:3.11-slim-bookworm

# git reads repositories, and tesseract reads scans. Debian keeps no old versions to pin.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends git openssh-client tesseract-ocr tesseract-ocr-eng \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home footnote \
    && install -d -o footnote -g footnote /data /home/footnote/.cache
COPY --from=build /opt/footnote /opt/footnote

USER 10001
ENV PATH=/opt/footnote/bin:$PATH FOOTNOTE_DATA=/data PORT=3000 PYTHONUNBUFFERED=1
WORKDIR /home/footnote
# The second holds the models, which the first start downloads.
VOLUME ["/data", "/home/footnote/.cache"]
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s --start-period=5m \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/readyz')"]
ENTRYPOINT ["footnote"]
CMD ["serve"]
