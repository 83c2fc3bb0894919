"""Where a model's files come from: a folder that the user chose, or Hugging Face."""

import os
import re
from importlib.util import find_spec

from memark.messages import MemarkError, tr

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_MEGABYTES = 225

_FILES = ("config.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.A)


def is_installed() -> bool:
    return all(map(find_spec, ("numpy", "threadpoolctl", "tokenizers", "huggingface_hub")))


def require_extra() -> None:
    if not is_installed():
        raise MemarkError(
            "no-semantic-extra",
            tr(
                'Search by meaning needs more packages. In a checkout of Memark, run: pip install ".[semantic]"'
            ),
        )


def local_folder(model: str) -> str | None:
    """The folder that holds a model, or None if it has not been downloaded. Uses no network."""
    require_extra()
    if os.path.isabs(model):
        if missing := [name for name in _FILES if not os.path.isfile(os.path.join(model, name))]:
            raise bad_model(model, tr("{files} not found", files=", ".join(missing)))
        return model
    if not _HUB_NAME.fullmatch(model) or ".." in model or "--" in model:
        raise bad_model(model, tr("it is neither a folder nor a name like owner/model"))
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(model, name) for name in _FILES]
    return os.path.dirname(str(paths[0])) if all(isinstance(path, str) for path in paths) else None


def fetch(model: str) -> str:
    """The folder that holds a model, after downloading it to Hugging Face's cache if needed."""
    if folder := local_folder(model):
        return folder
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(model, name) for name in _FILES]
    except Exception as error:  # the client's errors have no common class
        raise MemarkError(
            "model-download",
            tr(
                "{model} could not be downloaded: {cause} Try again, or give a folder that holds the model.",
                model=model,
                cause=str(error).partition("\n")[0],
            ),
        ) from error
    return os.path.dirname(paths[0])


def bad_model(model: str, cause: str) -> MemarkError:
    return MemarkError(
        "bad-model",
        tr(
            "{model} cannot be used: {cause}. Choose a BERT or XLM-RoBERTa model in the layout of Sentence Transformers.",
            model=model[:200],
            cause=cause,
        ),
    )
