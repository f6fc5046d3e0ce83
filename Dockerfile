# Serves a knowledge base that is mounted at /kb. See docs/deploy.md.
FROM python:3.13-slim

ARG EXTRAS=server
ENV WIKISENSE_CACHE=/var/cache/wikisense WIKISENSE_KB=/kb

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir "/source[$EXTRAS]" && rm -r /source
RUN wikisense warm && chmod -R a+rX "$WIKISENSE_CACHE"
RUN useradd --uid 10001 --no-create-home wikisense

USER 10001
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["wikisense", "serve", "--host", "0.0.0.0"]
