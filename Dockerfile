FROM python:3.11-slim

# Hugging Face Spaces run a container as user 1000.
RUN useradd --create-home --uid 1000 tutor

WORKDIR /app
COPY pyproject.toml README.md LICENSE ./
COPY src src
RUN pip install --no-cache-dir .
COPY openenv.yaml inference.py ./
COPY server server

USER tutor
# The install is read-only to this user, so the compiled simulator is kept in the home folder.
ENV NUMBA_CACHE_DIR=/home/tutor/.cache/numba
RUN python -c "from tutorium.tutoring import Episode; Episode().abandon()"

EXPOSE 7860
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:7860/health')"]
CMD ["tutorium", "serve", "--host", "0.0.0.0", "--port", "7860"]
