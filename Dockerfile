# Serves a knowledge base that is mounted at /kb. See docs/deploy.md.
FROM python:3.13-slim

ARG EXTRAS=server
ENV WIKISENSE_CACHE=/var/cache/wikisense WIKISENSE_KB=/kb

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir "/source[$EXTRAS]" && rm -r /source
RUN useradd --uid 10001 --no-create-home wikisense
# The cache can stay read-only, but then each worker checks a large knowledge base's files anew.
RUN wikisense warm && chmod -R a+rX "$WIKISENSE_CACHE" && chown -R 10001 "$WIKISENSE_CACHE"

USER 10001
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["wikisense", "serve", "--host", "0.0.0.0"]
