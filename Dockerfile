FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory /docs

COPY pyproject.toml requirements.txt README.md LICENSE /src/
COPY scripts/install /src/scripts/
COPY prompts /src/prompts
COPY para_bot /src/para_bot
RUN PIP_NO_CACHE_DIR=1 bash /src/scripts/install python3 /opt/para-bot

ENV PATH=/opt/para-bot/bin:$PATH
WORKDIR /docs
# No USER: GitHub starts containers as root. Elsewhere, pass --user.
ENTRYPOINT ["/opt/para-bot/bin/para-bot"]
CMD ["--help"]
