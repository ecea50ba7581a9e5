FROM python:3.13-slim

# Root owns all that is installed and anyone may read it, so the image runs under any user id.
ENV PATH=/opt/venv/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /opt/source
COPY pyproject.toml requirements.txt README.md ./
COPY api api
COPY environment environment
COPY panchayat panchayat
# As constraints, the pins apply without bringing in the test tools.
RUN python -m venv /opt/venv && pip install --no-cache-dir -c requirements.txt ".[redis]"

# Some of OpenEnv's cloud providers look for the manifest, to learn what to start.
WORKDIR /app
COPY openenv.yaml ./

# A Hugging Face Space comes to port 7860 as user 1000. OpenEnv's providers come to port 8000.
USER 1000:1000
ENV PANCHAYAT_SECOND_PORT=8000
EXPOSE 7860 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:7860/health')"]
CMD ["panchayat", "serve", "--host", "0.0.0.0", "--port", "7860"]
