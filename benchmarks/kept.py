"""What the benchmarks with a real model share: their options, and a session whose replies stay on disk."""

import argparse
import hashlib
from pathlib import Path

import msgspec

from para_bot.config.schema import Config, ModelConfig
from para_bot.session import Session
from para_bot.translate.model import Model, Reply, Request


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", default="http://localhost:11434")
    parser.add_argument("--model", default="smollm3:3b")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder of replies, with their times, to resume from")


def model_config(args: argparse.Namespace) -> ModelConfig:
    return ModelConfig(args.model, (args.url,), timeout=3600, options={"num_thread": args.threads})


class KeptModel:
    """A model that is asked each request once."""

    def __init__(self, model: Model, folder: Path) -> None:
        self.name, self.info, self.abort = model.name, model.info, model.abort
        self._model, self._folder = model, folder

    slots = property(lambda self: self._model.slots)
    width = property(lambda self: self._model.width)

    def chat(self, request: Request) -> Reply:
        path = self._folder / hashlib.sha256(repr((self.name, request)).encode()).hexdigest()
        if not path.exists():
            self._folder.mkdir(exist_ok=True)
            path.write_bytes(msgspec.json.encode(self._model.chat(request)))
        return msgspec.json.decode(path.read_bytes(), type=Reply)


class KeptSession(Session):
    """It records every prompt and reply in `.para/logs/trace.jsonl`."""

    def __init__(self, root: Path, config: Config, keep: Path | None) -> None:
        super().__init__(root, config, {"PARA_DEBUG": "1"})
        self._keep = keep

    def model(self, config: ModelConfig) -> Model:
        model = super().model(config)
        return KeptModel(model, self._keep) if self._keep else model
