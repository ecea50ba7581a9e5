FROM python:3.12-slim

# Hugging Face runs a Space as user 1000.
RUN useradd --create-home --uid 1000 app
USER app
WORKDIR /home/app/src
ENV PATH=/home/app/venv/bin:$PATH PYTHONUNBUFFERED=1

COPY --chown=app pyproject.toml requirements.txt README.md ./
COPY --chown=app api api
COPY --chown=app environment environment
COPY --chown=app panchayat panchayat
# As constraints, the pins apply without bringing in the test tools.
RUN python -m venv /home/app/venv && pip install --no-cache-dir -c requirements.txt ".[redis]"

WORKDIR /home/app
EXPOSE 7860
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:7860/health')"]
CMD ["panchayat", "serve", "--host", "0.0.0.0", "--port", "7860"]
